// RUN: %verdicts %s

#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_reduce.cuh>

using Reduce = cub::WarpReduce<int>;
using Exchange = cub::WarpExchange<int, 4>;

__global__ void every_lane(int *out) {
  __shared__ Reduce::TempStorage storage[2];
  const int sum = Reduce(storage[threadIdx.x / 32]).Sum(1);
  out[threadIdx.x] = sum; // FOUND: only lane 0
}

__global__ void first_lane(int *out) {
  // Shuffles need no storage, so the warps can share it.
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(1);
  if (threadIdx.x % 32 == 0)
    out[threadIdx.x / 32] = sum;
}

__global__ void shares(int *out) {
  __shared__ Exchange::TempStorage storage;
  int items[4] = {};
  Exchange(storage).BlockedToStriped(items, items);
  out[threadIdx.x] = items[0];
}

__global__ void has_its_own(int *out) {
  __shared__ Exchange::TempStorage storage[2];
  int items[4] = {};
  Exchange(storage[threadIdx.x / 32]).BlockedToStriped(items, items);
  out[threadIdx.x] = items[0];
}

void run(int *out) {
  first_lane<<<1, 64>>>(out);
  has_its_own<<<1, 64>>>(out);
  shares<<<1, 32>>>(out);
  shares<<<1, 64>>>(out); // FOUND: has storage for one warp of 32
}
