// RUN: %check-on-gpu %s

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#define MUST(call) do { if ((call) != cudaSuccess) std::exit(1); } while (0)
using real = double;
namespace filter { __constant__ int gain; }

__global__ void slowly(int *result, int value) {
  for (const long long start = clock64(); clock64() - start < 20000000;)
    ;
  result[threadIdx.x] = value;
}

__global__ void scale(int *values, size_t count) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    values[i] *= filter::gain;
}

static void set_gain(int gain) { MUST(cudaMemcpyToSymbol("gain", &gain, sizeof gain)); }

int main() {
  const size_t bytes = 32 * sizeof(int);
  int *managed, *device, host[32];
  MUST(cudaMallocManaged(&managed, 32 * sizeof(int)));
  slowly<<<1, 32>>>(managed, 2);
  int sum = 0;
  // Add them up.
#pragma unroll
  for (int i = 0; i < 32; ++i)
    sum += managed[i];
  std::printf("sum %d\n", sum);
  // CHECK: sum 64

  MUST(cudaMalloc(&device, bytes));
  memcpy(device, managed, 32 * sizeof(int));
  set_gain(3);
  scale<<<1, 128>>>(device, bytes);
  MUST(cudaMemcpy(device, host, sizeof host, cudaMemcpyDeviceToHost));
  std::printf("scaled %d\n", host[31]);
  // CHECK: scaled 6
  MUST(cudaFree(device));
  MUST(cudaFree(managed));

  thrust::device_vector<real> halves(3, 0.5), copies;
  copies.reserve(2 * halves.size());
  thrust::copy(halves.begin(), halves.end(), copies.begin());
  const real total = thrust::reduce(copies.begin(), copies.end(), 0);
  std::printf("total %.1f of %zu\n", total, copies.size());
  // CHECK: total 1.5 of 3
}
