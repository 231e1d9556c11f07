// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void square(int *values) { values[threadIdx.x] = threadIdx.x * threadIdx.x; }

void fetch(int *anywhere) {
  int *d;
  cudaMalloc(&d, 4 * sizeof(int));
  square<<<1, 4>>>(d);
  cudaMemcpy(anywhere, d, 4 * sizeof(int), cudaMemcpyHostToHost);
  cudaFree(d);
}

int main() {
  int values[4] = {};
  void (*volatile call)(int *) = fetch;
  call(values);
  std::printf("%d %d\n", values[2], values[3]);
  // CHECK: 4 9
}
