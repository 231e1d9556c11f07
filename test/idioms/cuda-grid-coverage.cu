// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-grid-coverage. Model-labelled.

#include <algorithm>
#include <cassert>
#include <cooperative_groups.h>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

namespace PaddedCountDividedExactly {
__global__ void clear(float *v, int n) {
  const int i = INDEX;
  if (i < n)
    v[i] = 0;
}
void run(float *v, int n) {
  const int padded = (n + 255) & ~255;
  clear<<<padded / 256, 256>>>(v, n);
}
}

namespace PowerOfTwoLength {
__global__ void clear(float *v, int n) {
  const int i = INDEX;
  if (i < n)
    v[i] = 0;
}
void run(float *v, int n) {
  if (n < 256 || (n & (n - 1)))
    return;
  clear<<<n / 256, 256>>>(v, n);
}
}

namespace ExactnessByProduct {
__global__ void clear(float *v, int n) {
  const int i = INDEX;
  if (i < n)
    v[i] = 0;
}
void run(float *v, int n) {
  int blocks = n / 256;
  if (blocks * 256 < n)
    ++blocks;
  clear<<<blocks, 256>>>(v, n);
}
}

namespace BlockSizeIsADivisor {
__global__ void clear(float *v, int n) {
  const int i = INDEX;
  if (i < n)
    v[i] = 0;
}
void run(float *v, int n) {
  const int threads = std::min(n & -n, 256);
  clear<<<n / threads, threads>>>(v, n);
}
}

namespace WarpForEachRow {
__global__ void rows(const float *a, float *out, int count) {
  const int i = INDEX, row = i >> 5;
  if (row >= count)
    return;
  float x = a[i];
  for (int d = 16; d; d >>= 1)
    x += __shfl_down_sync(0xffffffff, x, d);
  if ((i & 31) == 0)
    out[row] = x;
}
void run(float *a, float *out, int count) { rows<<<(count + 7) / 8, 256>>>(a, out, count); }
}

namespace FusedSmallSideJob {
// The grid is for the matrix; its first threads also clear the row sums.
__global__ void prepare(float *a, float *sums, int rows) {
  const int i = INDEX;
  if (i < rows)
    sums[i] = 0;
  a[i] *= 2;
}
void run(float *a, float *sums, int rows) { prepare<<<rows, 256>>>(a, sums, rows); }
}

namespace OverlappingTiles {
__global__ void blur(const float *in, float *out, int n) {
  __shared__ float tile[256];
  const int i = blockIdx.x * 254 + threadIdx.x - 1;
  tile[threadIdx.x] = i >= 0 && i < n ? in[i] : 0;
  __syncthreads();
  if (threadIdx.x > 0 && threadIdx.x < 255 && i < n)
    out[i] = tile[threadIdx.x - 1] + tile[threadIdx.x + 1];
}
void run(float *in, float *out, int n) { blur<<<(n + 253) / 254, 256>>>(in, out, n); }
}

namespace FoldedBeforeHalving {
__global__ void total(const float *in, float *out) {
  __shared__ float s[192];
  const int t = threadIdx.x;
  s[t] = in[INDEX];
  __syncthreads();
  for (int live = blockDim.x, half = blockDim.x / 2; half > 0; live = half, half /= 2) {
    if (t < half)
      s[t] += s[t + half];
    if (t == 0 && (live & 1))
      s[0] += s[live - 1];
    __syncthreads();
  }
  if (t == 0)
    out[blockIdx.x] = s[0];
}
void run(float *in, float *out) { total<<<4, 192>>>(in, out); }
}

namespace OddElementInNextRound {
__global__ void total(const float *in, float *out) {
  __shared__ float s[192];
  const int t = threadIdx.x;
  s[t] = in[INDEX];
  __syncthreads();
  int live = blockDim.x;
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (t < step)
      s[t] += s[t + step];
    __syncthreads();
    if (t == 0 && live > 2 * step)
      s[0] += s[2 * step];
    __syncthreads();
    live = step;
  }
  if (t == 0)
    out[blockIdx.x] = s[0];
}
void run(float *in, float *out) { total<<<4, 192>>>(in, out); }
}

namespace HalvedDownToThree {
__global__ void total(const float *in, float *out) {
  __shared__ float s[192];
  const int t = threadIdx.x;
  s[t] = in[INDEX];
  __syncthreads();
  for (int step = blockDim.x / 2; step >= 3; step /= 2) {
    if (t < step)
      s[t] += s[t + step];
    __syncthreads();
  }
  if (t == 0)
    out[blockIdx.x] = s[0] + s[1] + s[2];
}
void run(float *in, float *out) { total<<<4, 192>>>(in, out); }
}

namespace MirroredHalf {
__global__ void window(float *w, int n) {
  const int i = INDEX;
  if (i < n && i <= n - 1 - i)
    w[i] = w[n - 1 - i] = i;
}
void run(float *w, int n) { window<<<((n + 1) / 2 + 255) / 256, 256>>>(w, n); }
}

namespace SecondHalfOfEachThread {
__global__ void clear(float *v, int n, int span) {
  const int i = INDEX;
  if (i < n)
    v[i] = 0;
  if (i + span < n)
    v[i + span] = 0;
}
void run(float *v, int n) {
  const int blocks = (n + 511) / 512;
  clear<<<blocks, 256>>>(v, n, blocks * 256);
}
}

namespace ChunkedByGridLimit {
__global__ void clear(float *v, long left) {
  const long i = INDEX;
  if (i < left)
    v[i] = 0;
}
void run(float *v, long n) {
  for (long done = 0; done < n; done += 1024 * 256)
    clear<<<std::min<long>((n - done + 255) / 256, 1024), 256>>>(v + done, n - done);
}
}

namespace TailInFirstBlock {
__global__ void clear(float *v, int n, int covered) {
  const int i = INDEX;
  if (i < n)
    v[i] = 0;
  if (blockIdx.x == 0 && covered + threadIdx.x < n)
    v[covered + threadIdx.x] = 0;
}
void run(float *v, int n) {
  const int blocks = n / 256;
  if (blocks > 0)
    clear<<<blocks, 256>>>(v, n, blocks * 256);
}
}

namespace LengthIsAShiftedOne {
__global__ void clear(float2 *state, int n) {
  const int i = INDEX;
  if (i < n)
    state[i] = {};
}
void run(float2 *state, int qubits) {
  assert(qubits >= 8 && qubits < 31);
  const int n = 1 << qubits;
  clear<<<n / 256, 256>>>(state, n);
}
}
