// RUN: %check-on-gpu %s

#include <cstdio>

__constant__ int gain;
__constant__ int bias;
__constant__ int step;
__device__ int results[2];

__global__ void compute(int *out) { out[threadIdx.x] = gain * (threadIdx.x + step) + bias; }

int main() {
  const int ten = 10, one = 1;
  cudaMemcpyToSymbol("gain", &ten, sizeof(ten));
  cudaMemcpy(&step, &one, sizeof(one), cudaMemcpyHostToDevice);
  bias = 3;
  compute<<<1, 2>>>(results);
  int first;
  cudaMemcpyFromSymbol(&first, &results, sizeof(first));
  std::printf("%d %d\n", first, results[1]);
  // CHECK: 13 23
}
