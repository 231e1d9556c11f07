// RUN: %verdicts %s --checks=-*,cuda-missing-barrier,cuda-out-of-bounds,cuda-grid-coverage

#include <cub/block/block_reduce.cuh>
#include <thrust/device_vector.h>

using Reduce = cub::BlockReduce<int, 128>;

__global__ void reused(const int *in, int *out) {
  __shared__ Reduce::TempStorage storage;
  const int a = Reduce(storage).Sum(in[threadIdx.x]);
  const int b = Reduce(storage).Sum(in[threadIdx.x + 128]); // SAFE: __syncthreads(); const int b
  if (threadIdx.x == 0)
    *out = a + b;
}

__global__ void waits(const int *in, int *out) {
  __shared__ Reduce::TempStorage first, second;
  const int a = Reduce(first).Sum(in[threadIdx.x]);
  const int b = Reduce(second).Sum(a);
  __syncthreads();
  const int c = Reduce(first).Sum(b);
  if (threadIdx.x == 0)
    *out = c;
}

__global__ void fill(int *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = 1;
}
__global__ void unguarded(int *v) {
  v[blockIdx.x * blockDim.x + threadIdx.x] = 1; // FOUND: element 1000 of 'v', which has 1000
}

void launch(const int *in, int *out) {
  reused<<<1, 128>>>(in, out);
  waits<<<1, 128>>>(in, out);
  thrust::device_vector<int> v(1000);
  int *raw = thrust::raw_pointer_cast(v.data());
  fill<<<(v.size() + 255) / 256, 256>>>(raw, v.size());
  fill<<<v.size() / 256, 256>>>(raw, v.size()); // SAFE: (v.size() + 256 - 1) / 256
  unguarded<<<4, 256>>>(raw);
}
