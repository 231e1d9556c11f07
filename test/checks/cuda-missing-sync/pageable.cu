// RUN: %verdicts %s "--config={CheckOptions: {cuda-tidy.PageableMemoryAccess: true}}"

#include <cstdlib>

__global__ void fill(int *out) { out[threadIdx.x] = 1; }

int run(int *on_device) {
  int *values = (int *)malloc(128);
  fill<<<1, 32>>>(values);
  const int first = values[0]; // SAFE: cudaDeviceSynchronize(); const int first
  cudaMemcpy(on_device, values, 128, cudaMemcpyDeviceToDevice);
  free(values);
  return first;
}
