// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void sum(int *total) {
  __shared__ int partial[512];
  partial[threadIdx.x] = threadIdx.x;
  for (int s = blockDim.x / 2; s > 0; s /= 2) {
    if (threadIdx.x < s)
      partial[threadIdx.x] += partial[threadIdx.x + s];
  }
  if (threadIdx.x == 511)
    *total = partial[0];
}

int main() {
  int *total;
  cudaMallocManaged(&total, sizeof(int));
  sum<<<1, 512>>>(total);
  cudaDeviceSynchronize();
  std::printf("%d\n", *total);
  cudaFree(total);
}

// CHECK: 130816
