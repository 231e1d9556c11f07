// RUN: %verdicts %s --checks=-*,cuda-cub-*

#include <cub/block/block_reduce.cuh>

using Flat = cub::BlockReduce<float, 256>;
using Square = cub::BlockReduce<float, 16, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 16>;

template <class Block> __global__ void total(float *out) {
  __shared__ typename Block::TempStorage storage;
  const float sum = Block(storage).Sum(1.f);
  if (threadIdx.x == 0 && threadIdx.y == 0)
    *out = sum;
}

__global__ void scale(float *values, int n) {
  __shared__ Flat::TempStorage storage;
  const float sum = Flat(storage).Sum(values[threadIdx.x]);
  for (int i = threadIdx.x; i < n; i += 256)
    values[i] /= sum; // FOUND: only thread 0 has the result
}

__global__ void own_storage(float *out) {
  Flat::TempStorage storage; // FOUND: each thread has its own 'storage'
  const float sum = Flat(storage).Sum(1.f);
  if (threadIdx.x != 0)
    return;
  *out = sum;
}

__global__ void partial(float *out) {
  __shared__ Flat::TempStorage storage;
  __shared__ float shared;
  const float sum = Flat(storage).Sum(1.f, blockDim.x);
  if (threadIdx.x == 0)
    shared = sum;
  __syncthreads();
  out[threadIdx.x] = shared;
}

__global__ void per_row(float *out) {
  using Row = cub::BlockReduce<float, 64>;
  __shared__ Row::TempStorage storage[4];
  const float sum = Row(storage[threadIdx.y]).Sum(1.f);
  if (threadIdx.x == 0)
    out[threadIdx.y] = sum;
}

void launch(float *out, int threads) {
  total<Flat><<<1, 128>>>(out); // FOUND: with 128 x 1 x 1 threads, but its cub::BlockReduce is made for 256 x 1 x 1
  total<Flat><<<1, dim3(16, 16)>>>(out); // FOUND: with 16 x 16 x 1 threads
  total<Flat><<<1, 256>>>(out);
  total<Flat><<<1, threads>>>(out);
  total<Square><<<1, dim3(16, 16)>>>(out);
  partial<<<1, 96>>>(out);
  per_row<<<1, dim3(64, 4)>>>(out);
}
