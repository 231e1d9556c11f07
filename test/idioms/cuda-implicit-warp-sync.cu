// RUN: cuda-tidy %s --checks=cuda-implicit-warp-sync --
// Right programs that have the shape of a mistake of cuda-implicit-warp-sync. Model-labelled.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/atomic>

namespace cg = cooperative_groups;
constexpr unsigned full = 0xffffffff;

namespace ShufflesThenOneSlotForEachWarp {
__global__ void total(const float *in, float *out) {
  __shared__ volatile float partial[4];
  float x = in[threadIdx.x];
  for (int d = 16; d; d >>= 1)
    x += __shfl_down_sync(full, x, d);
  if (threadIdx.x % 32 == 0)
    partial[threadIdx.x / 32] = x;
  __syncthreads();
  if (threadIdx.x < 32) {
    x = threadIdx.x < 4 ? partial[threadIdx.x] : 0;
    for (int d = 2; d; d >>= 1)
      x += __shfl_down_sync(full, x, d);
    if (threadIdx.x == 0)
      *out = x;
  }
}
void run(float *in, float *out) { total<<<1, 128>>>(in, out); }
}

namespace MaskFromBallot {
__global__ void swap(int *v, int n) {
  __shared__ volatile int s[32];
  const unsigned live = __ballot_sync(full, threadIdx.x < n);
  if (threadIdx.x < n) {
    s[threadIdx.x] = v[threadIdx.x];
    __syncwarp(live);
    v[threadIdx.x] = s[n - 1 - threadIdx.x];
  }
}
void run(int *v) { swap<<<1, 32>>>(v, 20); }
}

namespace SyncInEachBranch {
__global__ void exchange(int *v) {
  __shared__ volatile int s[32];
  if (threadIdx.x & 1) {
    s[threadIdx.x] = v[threadIdx.x];
    __syncwarp();
    v[threadIdx.x] = s[threadIdx.x - 1];
  } else {
    s[threadIdx.x] = -v[threadIdx.x];
    __syncwarp();
    v[threadIdx.x] = s[threadIdx.x + 1];
  }
}
void run(int *v) { exchange<<<1, 32>>>(v); }
}

namespace PaddedScanWithTwoSyncs {
__global__ void scan(int *v) {
  __shared__ volatile int s[2][48];
  const int lane = threadIdx.x % 32;
  volatile int *mine = s[threadIdx.x / 32] + 16 + lane;
  if (lane < 16)
    mine[-16] = 0;
  int x = v[threadIdx.x];
  for (int d = 1; d < 32; d *= 2) {
    *mine = x;
    __syncwarp();
    x += mine[-d];
    __syncwarp();
  }
  v[threadIdx.x] = x;
}
void run(int *v) { scan<<<1, 64>>>(v); }
}

namespace FlagAndFenceBetweenLanes {
// The reader spins on a flag, which independent thread scheduling allows.
__global__ void pass(int *v) {
  __shared__ volatile int value, ready;
  if (threadIdx.x == 0)
    ready = 0;
  __syncwarp();
  if (threadIdx.x == 0) {
    value = v[32];
    __threadfence_block();
    ready = 1;
  }
  while (!ready) {
  }
  __threadfence_block();
  v[threadIdx.x] = value;
}
void run(int *v) { pass<<<1, 32>>>(v); }
}

namespace LockAmongLanes {
__global__ void product(int *v) {
  __shared__ int lock;
  __shared__ volatile int result;
  if (threadIdx.x == 0) {
    lock = 0;
    result = 1;
  }
  __syncwarp();
  while (atomicCAS(&lock, 0, 1)) {
  }
  __threadfence_block();
  result = result * v[threadIdx.x];
  __threadfence_block();
  atomicExch(&lock, 0);
  __syncwarp();
  v[threadIdx.x] = result;
}
void run(int *v) { product<<<1, 32>>>(v); }
}

namespace LabelledPartition {
__global__ void leaders(int *v) {
  __shared__ volatile int s[4];
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int label = threadIdx.x & 3;
  const auto peers = cg::labeled_partition(warp, label);
  if (peers.thread_rank() == 0)
    s[label] = v[threadIdx.x];
  peers.sync();
  v[threadIdx.x] = s[label];
}
void run(int *v) { leaders<<<1, 32>>>(v); }
}

namespace GenericGroupParameter {
__device__ int total(cg::thread_group g, volatile int *s, int x) {
  const int rank = g.thread_rank();
  for (int d = g.size() / 2; d; d /= 2) {
    s[rank] = x;
    g.sync();
    if (rank < d)
      x += s[rank + d];
    g.sync();
  }
  return x;
}
__global__ void tiles(int *v) {
  __shared__ int s[64];
  v[threadIdx.x] = total(cg::tiled_partition(cg::this_thread_block(), 16), s + threadIdx.x / 16 * 16, v[threadIdx.x]);
}
void run(int *v) { tiles<<<1, 64>>>(v); }
}

namespace PrivateStackBetweenVotes {
__global__ void traverse(const int *children, int *out) {
  __shared__ volatile int stack[16][32];
  int depth = 0, visited = 0;
  stack[depth++][threadIdx.x] = threadIdx.x;
  while (__any_sync(full, depth > 0))
    if (depth > 0) {
      const int next = children[stack[--depth][threadIdx.x]];
      ++visited;
      if (next >= 0)
        stack[depth++][threadIdx.x] = next;
    }
  out[threadIdx.x] = visited;
}
void run(int *children, int *out) { traverse<<<1, 32>>>(children, out); }
}

namespace ReadByLeaderThenShuffled {
__global__ void allocate(int *v, int rounds) {
  __shared__ volatile int cursor;
  if (threadIdx.x == 0)
    cursor = 0;
  for (int r = 0; r < rounds; ++r) {
    int base = 0;
    if (threadIdx.x == 0) {
      base = cursor;
      cursor = base + 32;
    }
    v[__shfl_sync(full, base, 0) + threadIdx.x] = r;
  }
}
void run(int *v, int rounds) { allocate<<<1, 32>>>(v, rounds); }
}

namespace RedundantStoresOfOneValue {
// Each lane stores the same value.
__global__ void broadcast(int *v) {
  __shared__ volatile int s;
  s = __reduce_add_sync(full, v[threadIdx.x]);
  __syncwarp();
  v[threadIdx.x] = s;
}
void run(int *v) { broadcast<<<1, 32>>>(v); }
}

namespace ShrinkingMask {
__global__ void total(int *v) {
  __shared__ volatile int s[32];
  const unsigned lane = threadIdx.x;
  s[lane] = v[lane];
  for (unsigned d = 16; d && lane < 2 * d; d /= 2) {
    __syncwarp(full >> (32 - 2 * d));
    if (lane < d)
      s[lane] = s[lane] + s[lane + d];
  }
  if (lane == 0)
    v[0] = s[0];
}
void run(int *v) { total<<<1, 32>>>(v); }
}

namespace OrderedThroughAThirdLane {
// Lane 0 meets lane 1, which then meets lane 2.
__global__ void relay(int *v) {
  __shared__ volatile int s;
  if (threadIdx.x == 0)
    s = v[0];
  if (threadIdx.x < 2)
    __syncwarp(3);
  if (threadIdx.x == 1 || threadIdx.x == 2)
    __syncwarp(6);
  if (threadIdx.x == 2)
    v[1] = s;
}
void run(int *v) { relay<<<1, 32>>>(v); }
}
