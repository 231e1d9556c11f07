#include <cuda_runtime.h>
#include <list>

void upload(int *device, const std::list<int> &values, size_t bytes) {
  cudaMemcpy(device, &values, bytes, cudaMemcpyHostToDevice);
}
