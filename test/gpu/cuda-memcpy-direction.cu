// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void increment(int *value) { *value += 1; }

int main() {
  int first = 1, second = 10, *a, *b;
  cudaMalloc(&a, sizeof(int));
  cudaMalloc(&b, sizeof(int));
  cudaMemcpy(a, &first, sizeof(int), cudaMemcpyDeviceToDevice);
  cudaMemcpy(&second, b, sizeof(int), cudaMemcpyHostToDevice);
  increment<<<1, 1>>>(a);
  increment<<<1, 1>>>(b);
  cudaMemcpy(&first, a, sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(b, &second, sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d %d\n", first, second);
  // CHECK: 2 11
  cudaFree(a);
  cudaFree(b);
}
