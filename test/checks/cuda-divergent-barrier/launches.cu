// RUN: %verdicts %s --checks=-*,cuda-divergent-barrier

#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void byRank(const float *in, float *out, int n) {
  __shared__ float s[256];
  const auto block = cg::this_thread_block();
  for (int r = 0; r * 256 < n; ++r) {
    if (__syncthreads_count(out[threadIdx.x] > 1) == 256)
      break;
    if (const int i = r * 256 + block.thread_rank(); i < n) {
      s[block.thread_rank()] = in[i];
      block.sync(); // FOUND: cuda-divergent-barrier
    }
    out[threadIdx.x] += s[0];
  }
}
template <int Unused> __global__ void openLaunch(float *out, int n) {
  for (int r = 0; r * 256 < n; ++r) {
    __syncthreads();
    if (r * 256 + threadIdx.x < n)
      __syncthreads(); // FOUND: cuda-divergent-barrier
    out[threadIdx.x] += 1;
  }
}
__global__ void loadedSpan(float *out, const uint2 *spans) {
  const uint2 span = spans[blockIdx.x];
  const int rounds = (span.y - span.x + 255) / 256;
  for (int r = 0; r < rounds; ++r) {
    __syncthreads();
    const int i = r * 256 + threadIdx.x;
    if (span.x + i < span.y)
      __syncthreads(); // FOUND: cuda-divergent-barrier
    out[threadIdx.x] += 1;
  }
}
__global__ void byGroupIndex(float *out, const int *lengths) {
  const int n = lengths[cg::this_thread_block().group_index().x];
  for (int r = 0; r * 256 < n; ++r) {
    __syncthreads();
    const int i = r * 256 + threadIdx.x;
    if (i < n)
      __syncthreads(); // FOUND: cuda-divergent-barrier
    out[threadIdx.x] += 1;
  }
}
template <int N> __global__ void lastInstance(int *o) {
  if (N == 5 && threadIdx.x < 7)
    __syncthreads(); // FOUND: cuda-divergent-barrier
  __syncthreads();
  o[0] = N;
}

// All that follows is correct.

static __global__ void wholeTiles(float *v, int n) {
  __shared__ float tile[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    tile[threadIdx.x] = v[i];
    __syncthreads();
    v[i] = tile[255 - threadIdx.x];
  }
  __syncthreads();
}
__global__ void warpsBySwitch(float *v) {
  __shared__ float s[32];
  switch (threadIdx.x / 32) {
  case 0:
    s[threadIdx.x] = 1;
    __syncthreads();
    break;
  default:
    __syncthreads();
    v[threadIdx.x] = s[threadIdx.x % 32];
  }
}
__global__ void warpsByReturn(float *v) {
  __shared__ float s[32];
  if (threadIdx.x / 32 == 0) {
    s[threadIdx.x] = 1;
    __syncthreads();
    return;
  }
  __syncthreads();
  v[threadIdx.x] = s[threadIdx.x % 32];
}

void launch(dim3 grid, dim3 block, float *v, int *o, int n) {
  openLaunch<3><<<grid, block>>>(v, n);
  lastInstance<1><<<1, 64>>>(o);
  lastInstance<2><<<1, 64>>>(o);
  lastInstance<3><<<1, 64>>>(o);
  lastInstance<4><<<1, 64>>>(o);
  lastInstance<5><<<1, 64>>>(o);
  wholeTiles<<<n, 256>>>(v, n * 256);
  warpsBySwitch<<<1, 128>>>(v);
  warpsByReturn<<<1, 128>>>(v);
}
