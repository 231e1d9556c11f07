// RUN: %verdicts %s

#include <cstdlib>
#include <vector>

__global__ void fill(int *out) { out[threadIdx.x] = 1; }

void pinned() {
  int *values = (int *)malloc(128);
  cudaHostRegister(values, 128, 0);
  fill<<<1, 32>>>(values);
  cudaDeviceSynchronize();
  cudaHostUnregister(values);
  free(values);
}

// What the file pins is no vector's.
void ordinary(std::vector<int> &values) {
  fill<<<1, 32>>>(values.data()); // FOUND: points to host memory
}
