// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void lastRow(int width, long long *start) {
  const int row = blockIdx.x;
  const long long offset = row * width;
  if (row == gridDim.x - 1)
    *start = offset;
}

int main() {
  long long *start;
  cudaMallocManaged(&start, sizeof(long long));
  lastRow<<<1001, 1>>>(5000000, start);
  cudaDeviceSynchronize();
  std::printf("%lld\n", *start);
  cudaFree(start);
}

// CHECK: 5000000000
