#include "old.cuh"
#include <vector>

void upload(int *device, std::vector<int> &values) {
  cudaMemcpy(device, &values, values.size() * sizeof(int), cudaMemcpyHostToDevice);
}

void clear(int *a, int *b, int n) {
  cudaMemset(a, n * sizeof(int), 0); // swapped
  cudaMemset(b, n * sizeof(int), 0);
  cudaMemset(b, n * sizeof(int), 0);
}

void stage() {
  float *pinned;
  cudaMallocHost(&pinned, 64);
  cudaFree(pinned);
}
