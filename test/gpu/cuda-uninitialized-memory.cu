// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void count(int *total) { atomicAdd(total, 1); }

int main() {
  // With a neighbour that stays, the next allocation gets the dirty bytes.
  int *neighbour, *dirty, *total, result;
  cudaMalloc(&neighbour, sizeof(int));
  cudaMalloc(&dirty, sizeof(int));
  cudaMemset(dirty, 0x55, sizeof(int));
  cudaFree(dirty);
  cudaMalloc(&total, sizeof(int));
  count<<<1, 32>>>(total);
  cudaMemcpy(&result, total, sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d\n", result);
  // CHECK: {{^}}32{{$}}
  cudaFree(total);
  cudaFree(neighbour);

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMallocAsync(&dirty, sizeof(int), stream);
  cudaMemsetAsync(dirty, 0x55, sizeof(int), stream);
  cudaFreeAsync(dirty, stream);
  int *pooled;
  cudaMallocAsync(&pooled, sizeof(int), stream);
  count<<<1, 64, 0, stream>>>(pooled);
  cudaMemcpy(&result, pooled, sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d\n", result);
  // CHECK: {{^}}64{{$}}
  cudaFreeAsync(pooled, stream);
  cudaStreamDestroy(stream);
}
