// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void count(int n, int *total) {
  if (blockIdx.x * blockDim.x + threadIdx.x < n)
    atomicAdd(total, 1);
}

int main() {
  const int n = 1000000, threads = 256;
  int *total;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  count<<<threads, (n + threads - 1) / threads>>>(n, total);
  cudaDeviceSynchronize();
  std::printf("%d\n", *total);
  cudaFree(total);
}

// CHECK: 1000000
