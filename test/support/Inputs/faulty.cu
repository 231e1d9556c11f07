#include <cuda_runtime.h>
#include <vector>

void upload(int *device, const std::vector<int> &values, size_t bytes) {
  cudaMemcpy(device, &values, bytes, cudaMemcpyHostToDevice);
}
