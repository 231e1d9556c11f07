// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-thread-index. Model-labelled.

#include <cooperative_groups.h>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

namespace BlockNumberFromAxes {
__global__ void clear(float *v) {
  const int block = blockIdx.y * gridDim.x + blockIdx.x;
  v[block * blockDim.x + threadIdx.x] = 0;
}
void run(float *v) { clear<<<dim3(8, 4), 128>>>(v); }
}

namespace TableOfBlockPairs {
// Row b of the table has one entry for each block.
__global__ void offsets(int *table) {
  for (int peer = threadIdx.x; peer < gridDim.x; peer += blockDim.x)
    table[blockIdx.x * gridDim.x + peer] = 0;
}
void run(int *table) { offsets<<<200, 128>>>(table); }
}

namespace RotatedStartSpreadsContention {
// Block b starts at bin b - 1; adding blockDim.x keeps the index from going below zero.
__global__ void merge(const int *own, int *bins) {
  const int bin = (blockIdx.x + blockDim.x + threadIdx.x - 1) % blockDim.x;
  atomicAdd(&bins[bin], own[blockIdx.x * blockDim.x + bin]);
}
void run(int *own, int *bins) { merge<<<8, 128>>>(own, bins); }
}

namespace SlidingWindowOfTwoHalves {
// Block b correlates the window of 2 * blockDim.x samples that starts at b.
__global__ void correlate(const float *signal, const float *taps, float *out) {
  const float low = signal[blockIdx.x + threadIdx.x] * taps[threadIdx.x];
  const float high = signal[blockIdx.x + blockDim.x + threadIdx.x] * taps[blockDim.x + threadIdx.x];
  atomicAdd(&out[blockIdx.x], low + high);
}
void run(float *signal, float *taps, float *out, int n) { correlate<<<n, 128>>>(signal, taps, out); }
}

namespace WarpRowsOnTheXGrid {
__global__ void rows(float *v, int count, int width) {
  for (int row = blockIdx.x * blockDim.y + threadIdx.y; row < count; row += gridDim.x * blockDim.y)
    for (int c = threadIdx.x; c < width; c += blockDim.x)
      v[row * width + c] = 0;
}
void run(float *v, int count, int width) { rows<<<64, dim3(32, 8)>>>(v, count, width); }
}

namespace SymmetricPairTiles {
__global__ void energy(const float *x, float *out, int n) {
  const int i = INDEX;
  if (i >= n)
    return;
  float sum = 0;
  for (int j = INDEX + blockDim.x; j < n; j += blockDim.x)
    sum += x[i] * x[j];
  out[i] = sum;
}
void run(float *x, float *out, int n) { energy<<<(n + 127) / 128, 128>>>(x, out, n); }
}

namespace BlockIdFromATicket {
__global__ void clear(float *v, unsigned *tickets, int n) {
  __shared__ unsigned block;
  if (threadIdx.x == 0)
    block = atomicAdd(tickets, 1);
  __syncthreads();
  float *mine = v + block * blockDim.x;
  for (int i = threadIdx.x; i + block * blockDim.x < n; i += blockDim.x * gridDim.x)
    mine[i] = 0;
}
void run(float *v, unsigned *tickets, int n) { clear<<<8, 128>>>(v, tickets, n); }
}

namespace BlockIdFromRegister {
__device__ unsigned blockId() {
  unsigned id;
  asm volatile("mov.u32 %0, %%ctaid.x;" : "=r"(id));
  return id;
}
__global__ void clear(float *v, int rounds) {
  v += blockId() * blockDim.x;
  for (int i = threadIdx.x; i < rounds * blockDim.x * gridDim.x; i += blockDim.x * gridDim.x)
    v[i] = 0;
}
void run(float *v, int rounds) { clear<<<8, 128>>>(v, rounds); }
}

namespace UnrolledByHandWithNoCounter {
__global__ void iterate(float *v, int steps) {
  const int i = INDEX;
  for (int s = 0; s < steps; s += 2) {
    v[i] = v[i] * v[i] + 0.25f;
    v[i] = v[i] * v[i] + 0.25f;
  }
}
void run(float *v, int pairs) { iterate<<<8, 128>>>(v, 2 * pairs); }
}

namespace BandwidthProbe {
__global__ void hammer(volatile float *out, const volatile float *in, int bytes) {
  for (int moved = 0; moved < bytes; moved += 4)
    out[threadIdx.x] = in[threadIdx.x];
}
void run(float *out, float *in, int bytes) { hammer<<<1, 128>>>(out, in, bytes); }
}

namespace CursorAdvancesItself {
struct Cursor {
  float *at;
  __device__ float &next() { return *(at += 256); }
};
__global__ void clear(float *v) {
  Cursor cursor{v + threadIdx.x};
  for (int row = 0; row < 32; row += 8)
    cursor.next() = 0;
}
void run(float *v) { clear<<<1, 256>>>(v); }
}

namespace WorkFromAQueue {
__global__ void drain(int *head, float *v, int n) {
  for (int i = atomicAdd(head, 1); i < n; i = atomicAdd(head, 1))
    v[i] = 0;
}
void run(int *head, float *v, int n) { drain<<<(n + 255) / 256, 256>>>(head, v, n); }
}

namespace SlotFromACounter {
__global__ void rank(int *next, const float *keys, int *ranks, int n) {
  const int me = atomicAdd(next, 1);
  if (me >= n)
    return;
  int below = 0;
  for (int i = 0; i < n; ++i)
    below += keys[i] < keys[me];
  ranks[me] = below;
}
void run(int *next, float *keys, int *ranks, int n) { rank<<<(n + 255) / 256, 256>>>(next, keys, ranks, n); }
}

namespace SquareTileInPasses {
__global__ void clear(float *v, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = blockIdx.y * blockDim.x;
  for (int y = top + threadIdx.y; y < top + blockDim.x; y += blockDim.y)
    v[y * width + x] = 0;
}
void run(float *v) { clear<<<dim3(4, 4), dim3(32, 8)>>>(v, 128); }
}

namespace ChunkEndsByTheBlock {
__global__ void clear(float *v, int n) {
  v += blockIdx.x * blockDim.x * 3;
  const int end = min(n - int(blockIdx.x * blockDim.x * 3), int((blockIdx.x + 4) * blockDim.x));
  for (int i = INDEX; i < end; i += blockDim.x)
    v[i] = 0;
}
void run(float *v, int n) { clear<<<(n + 511) / 512, 128>>>(v, n); }
}
