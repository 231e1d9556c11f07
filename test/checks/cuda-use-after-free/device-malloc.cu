// RUN: %verdicts %s

#include <thrust/device_free.h>
#include <thrust/device_malloc.h>

__global__ void fill(int *out) { out[threadIdx.x] = 1; }
__global__ void overrun(int *out) { out[threadIdx.x] = 1; } // FOUND: element 4 of 'out', which has 4

void freed() {
  const auto values = thrust::device_malloc<int>(4);
  fill<<<1, 4>>>(values.get());
  overrun<<<1, 5>>>(values.get());
  thrust::device_free(values);
  fill<<<1, 4>>>(values.get()); // FOUND: cuda-use-after-free
}

void lost() {
  const auto values = thrust::device_malloc<int>(4); // FOUND: cuda-memory-leak
  fill<<<1, 4>>>(values.get());
}

void mixed() {
  int *values;
  cudaMalloc(&values, 16);
  thrust::device_free(thrust::device_pointer_cast(values));
  cudaFree(thrust::device_malloc(16).get());
}
