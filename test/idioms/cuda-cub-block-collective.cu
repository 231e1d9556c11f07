// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-cub-block-collective. Model-labelled.

#include <cooperative_groups.h>
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

using Block = cub::BlockReduce<float, 128>;
using Warp = cub::WarpReduce<float>;

namespace BroadcastByShuffle {
__global__ void normalise(float *v) {
  __shared__ Warp::TempStorage storage[4];
  float sum = Warp(storage[threadIdx.x / 32]).Sum(v[threadIdx.x]);
  sum = __shfl_sync(0xffffffff, sum, 0);
  v[threadIdx.x] /= sum;
}
void run(float *v) { normalise<<<1, 128>>>(v); }
}

namespace SelectedContribution {
__global__ void total(const float *v, float *out) {
  __shared__ Block::TempStorage storage;
  const float sum = Block(storage).Sum(v[threadIdx.x]);
  atomicAdd(out, threadIdx.x == 0 ? sum : 0.f);
}
void run(float *v, float *out) { total<<<1, 128>>>(v, out); }
}

namespace StoredByAllReadFromFirst {
// Only slot 0 is read; the store is unguarded to avoid a branch.
__global__ void normalise(float *v) {
  __shared__ Block::TempStorage storage;
  __shared__ float slots[128];
  const float x = v[threadIdx.x];
  slots[threadIdx.x] = Block(storage).Sum(x);
  __syncthreads();
  v[threadIdx.x] = x / slots[0];
}
void run(float *v) { normalise<<<1, 128>>>(v); }
}

namespace ExtraWarpsLeave {
__global__ void total(const float *v, float *out, float *copy) {
  __shared__ Block::TempStorage storage;
  if (threadIdx.x >= 128) {
    copy[threadIdx.x - 128] = v[threadIdx.x - 128];
    return;
  }
  const float sum = Block(storage).Sum(v[threadIdx.x]);
  if (threadIdx.x == 0)
    *out = sum;
}
void run(float *v, float *out, float *copy) { total<<<1, 160>>>(v, out, copy); }
}

namespace FirstWarpOnly {
using Exchange = cub::WarpExchange<int, 4>;
__global__ void header(int *v) {
  __shared__ Exchange::TempStorage storage;
  const int warp = __shfl_sync(0xffffffff, threadIdx.x / 32, 0);
  if (warp != 0)
    return;
  int items[4];
  for (int k = 0; k < 4; ++k)
    items[k] = v[4 * threadIdx.x + k];
  Exchange(storage).BlockedToStriped(items, items);
  for (int k = 0; k < 4; ++k)
    v[128 + 4 * threadIdx.x + k] = items[k];
}
void run(int *v) { header<<<1, 128>>>(v); }
}

namespace WarpsTakeTurns {
using Exchange = cub::WarpExchange<int, 4>;
__global__ void transpose(int *v) {
  __shared__ Exchange::TempStorage storage;
  int items[4];
  for (int k = 0; k < 4; ++k)
    items[k] = v[4 * threadIdx.x + k];
  for (int turn = 0; turn < 4; ++turn) {
    if (threadIdx.x / 32 == turn)
      Exchange(storage).BlockedToStriped(items, items);
    __syncthreads();
  }
  for (int k = 0; k < 4; ++k)
    v[4 * threadIdx.x + k] = items[k];
}
void run(int *v) { transpose<<<1, 128>>>(v); }
}

namespace DispatchOnBlockSize {
template <int Threads> __global__ void total(const float *v, float *out) {
  using Reduce = cub::BlockReduce<float, Threads>;
  __shared__ typename Reduce::TempStorage storage;
  const float sum = Reduce(storage).Sum(v[threadIdx.x]);
  if (!threadIdx.x)
    *out = sum;
}
void run(float *v, float *out, bool wide) {
  auto kernel = wide ? total<256> : total<64>;
  kernel<<<1, wide ? 256 : 64>>>(v, out);
}
void halved(float *v, float *out) {
  for (int threads = 256; threads >= 64; threads /= 2)
    switch (threads) {
    case 256: total<256><<<1, threads>>>(v, out); break;
    case 128: total<128><<<1, threads>>>(v, out + 1); break;
    default: total<64><<<1, threads>>>(v, out + 2);
    }
}
}

namespace LeaderByInvokeOne {
namespace cg = cooperative_groups;
__global__ void total(const float *v, float *out) {
  __shared__ Block::TempStorage storage;
  const float sum = Block(storage).Sum(v[threadIdx.x]);
  const auto ifLeader = [](auto f) {
    if (cg::this_thread_block().thread_rank() == 0)
      f();
  };
  ifLeader([&] { atomicAdd(out, sum); });
}
void run(float *v, float *out) { total<<<1, 128>>>(v, out); }
}

namespace BroadcastByReference {
__device__ void broadcast(float &value) {
  __shared__ float slot;
  if (threadIdx.x == 0)
    slot = value;
  __syncthreads();
  value = slot;
}
__global__ void normalise(float *v) {
  __shared__ Block::TempStorage storage;
  float sum = Block(storage).Sum(v[threadIdx.x]);
  broadcast(sum);
  v[threadIdx.x] /= sum;
}
void run(float *v) { normalise<<<1, 128>>>(v); }
}

namespace SegmentHeads {
__global__ void segments(const float *v, const int *heads, float *out) {
  __shared__ Warp::TempStorage storage;
  const int head = heads[threadIdx.x];
  const float sum = Warp(storage).HeadSegmentedSum(v[threadIdx.x], head);
  out[threadIdx.x] = head ? sum : 0;
}
void run(float *v, int *heads, float *out) { segments<<<1, 32>>>(v, heads, out); }
}

namespace ScanAggregateInEveryThread {
__global__ void shares(float *v) {
  using Scan = cub::BlockScan<float, 128>;
  __shared__ Scan::TempStorage storage;
  float prefix, total;
  Scan(storage).InclusiveSum(v[threadIdx.x], prefix, total);
  v[threadIdx.x] = prefix / total;
}
void run(float *v) { shares<<<1, 128>>>(v); }
}

namespace OneLaneForEachRow {
template <int Lanes> __global__ void rows(const float *v, float *out) {
  using Reduce = cub::WarpReduce<float, Lanes>;
  __shared__ typename Reduce::TempStorage storage[128 / Lanes];
  const float sum = Reduce(storage[threadIdx.x / Lanes]).Sum(v[threadIdx.x]);
  if (threadIdx.x % Lanes == 0)
    out[threadIdx.x / Lanes] = sum;
}
void run(float *v, float *out) {
  rows<1><<<1, 128>>>(v, out);
  rows<8><<<1, 128>>>(v, out);
}
}

namespace LaneFromRegister {
__device__ unsigned laneId() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}
__global__ void total(const float *v, float *out) {
  __shared__ Warp::TempStorage storage[4];
  const float sum = Warp(storage[threadIdx.y]).Sum(v[threadIdx.y * 32 + threadIdx.x]);
  if (laneId() == 0)
    atomicAdd(out, sum);
}
void run(float *v, float *out) { total<<<1, dim3(32, 4)>>>(v, out); }
}
