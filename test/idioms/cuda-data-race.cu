// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-data-race. Model-labelled.

#include <cooperative_groups.h>
#include <cuda/atomic>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

namespace MatchAnyHistogram {
// One lane for each distinct key updates its warp's own bins.
__global__ void count(const unsigned char *keys, int *out) {
  __shared__ int bins[4][16];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  if (lane < 16)
    bins[warp][lane] = 0;
  __syncwarp();
  const int key = keys[INDEX] & 15;
  const unsigned peers = __match_any_sync(0xffffffff, key);
  if (lane == __ffs(peers) - 1)
    bins[warp][key] += __popc(peers);
  __syncwarp();
  if (lane < 16)
    atomicAdd(&out[lane], bins[warp][lane]);
}
void run(unsigned char *keys, int *out) { count<<<8, 128>>>(keys, out); }
}

namespace ButterflyLeavesOneValue {
// After the xor butterfly each lane has the same integer.
__global__ void rows(const int *in, int *out) {
  int sum = in[INDEX];
  for (int m = 16; m; m >>= 1)
    sum += __shfl_xor_sync(0xffffffff, sum, m);
  out[INDEX / 32] = sum;
}
void run(int *in, int *out) { rows<<<8, 128>>>(in, out); }
}

namespace ColouredElements {
// The elements of one colour share no node.
__global__ void assemble(const int4 *elements, const float *load, float *nodes, int first, int last) {
  const int e = first + INDEX;
  if (e >= last)
    return;
  const int4 c = elements[e];
  nodes[c.x] += load[e];
  nodes[c.y] += load[e];
  nodes[c.z] += load[e];
  nodes[c.w] += load[e];
}
void run(int4 *elements, float *load, float *nodes, const int *starts, int colours) {
  for (int c = 0; c < colours; ++c)
    assemble<<<(starts[c + 1] - starts[c] + 127) / 128, 128>>>(elements, load, nodes, starts[c], starts[c + 1]);
}
}

namespace SplitKOrPlainStore {
__global__ void epilogue(const float *partial, float *out, int splits) {
  const float x = partial[blockIdx.y * gridDim.x * blockDim.x + INDEX];
  if (splits > 1)
    atomicAdd(&out[INDEX], x);
  else
    out[INDEX] += x;
}
void run(float *partial, float *out, int splits) { epilogue<<<dim3(8, splits), 128>>>(partial, out, splits); }
}

namespace InteriorRowsPlainEdgesAtomic {
// Rows are sorted; only the first and last run of a thread can be shared with another.
__global__ void spmv(const int *rows, const float *products, float *y) {
  const int first = INDEX * 8;
  int row = rows[first];
  bool leading = true;
  float sum = 0;
  for (int k = first; k < first + 8; ++k) {
    if (rows[k] != row) {
      if (leading)
        atomicAdd(&y[row], sum);
      else
        y[row] += sum;
      leading = false;
      sum = 0;
      row = rows[k];
    }
    sum += products[k];
  }
  atomicAdd(&y[row], sum);
}
void run(int *rows, float *products, float *y) { spmv<<<8, 128>>>(rows, products, y); }
}

namespace TicketLockByAtomicRef {
__global__ void merge(const float *in, float *best, int *tickets) {
  if (threadIdx.x)
    return;
  cuda::atomic_ref<int, cuda::thread_scope_device> next(tickets[0]), serving(tickets[1]);
  const int mine = next.fetch_add(1, cuda::memory_order_relaxed);
  while (serving.load(cuda::memory_order_acquire) != mine) {
  }
  *best *= in[blockIdx.x];
  serving.store(mine + 1, cuda::memory_order_release);
}
void run(float *in, float *best, int *tickets) { merge<<<8, 32>>>(in, best, tickets); }
}

namespace InPlaceTransposeOfTriangle {
__global__ void transpose(float *a, int n) {
  const int x = INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < x) {
    const float kept = a[y * n + x];
    a[y * n + x] = a[x * n + y];
    a[x * n + y] = kept;
  }
}
void run(float *a, int n) { transpose<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(a, n); }
}

namespace BitReversalSwap {
__global__ void permute(float2 *v, int bits) {
  const unsigned i = INDEX, j = __brev(i) >> (32 - bits);
  if (i < j) {
    const float2 kept = v[i];
    v[i] = v[j];
    v[j] = kept;
  }
}
void run(float2 *v) { permute<<<4, 256>>>(v, 10); }
}

namespace PeriodicGhostFill {
__global__ void wrap(float *u, int n, int halo) {
  const int row = blockIdx.x, k = threadIdx.x, width = n + 2 * halo;
  if (k < halo) {
    u[row * width + k] = u[row * width + n + k];
    u[row * width + halo + n + k] = u[row * width + halo + k];
  }
}
void run(float *u, int n, int rows) {
  if (n >= 4)
    wrap<<<rows, 32>>>(u, n, 4);
}
}

namespace CompactionByBallot {
__global__ void compact(const float *in, float *out, int *counts) {
  const int lane = threadIdx.x & 31, warp = INDEX >> 5;
  const float x = in[INDEX];
  const unsigned kept = __ballot_sync(0xffffffff, x > 0);
  if (x > 0)
    out[warp * 32 + __popc(kept & ((1u << lane) - 1))] = x;
  counts[warp] = __popc(kept);
}
void run(float *in, float *out, int *counts) { compact<<<8, 128>>>(in, out, counts); }
}

namespace GroupedSwizzleOfTiles {
__global__ void accumulate(const float *in, float *c, int tilesM, int tilesN) {
  const int perGroup = 8 * tilesN, group = blockIdx.x / perGroup, firstM = group * 8;
  const int height = min(tilesM - firstM, 8);
  const int m = firstM + blockIdx.x % perGroup % height, n = blockIdx.x % perGroup / height;
  c[(m * tilesN + n) * 128 + threadIdx.x] += in[INDEX];
}
void run(float *in, float *c, int tilesM, int tilesN) { accumulate<<<tilesM * tilesN, 128>>>(in, c, tilesM, tilesN); }
}

namespace ClaimedByAtomicMin {
// The one thread that lowers the level from its initial value owns the vertex.
__global__ void expand(const int *edges, int *level, int *visits, int depth, int n) {
  const int i = INDEX;
  if (i >= n)
    return;
  const int v = edges[i];
  if (atomicMin(&level[v], depth) > depth)
    visits[v] += 1;
}
void run(int *edges, int *level, int *visits, int depth, int n) { expand<<<(n + 127) / 128, 128>>>(edges, level, visits, depth, n); }
}

namespace LastArrivalOfEachGroup {
__global__ void arrive(const int *groupOf, int *pending, int *generation, int n) {
  const int i = INDEX;
  if (i >= n)
    return;
  const int g = groupOf[i];
  if (atomicSub(&pending[g], 1) == 1)
    generation[g]++;
}
void run(int *groupOf, int *pending, int *generation, int n) { arrive<<<(n + 127) / 128, 128>>>(groupOf, pending, generation, n); }
}

namespace CheckerboardIn2D {
__global__ void relax(float *u, int w, int h, int parity) {
  const int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
  const int x = 2 * INDEX + 1 + ((y + parity) & 1);
  if (x < w - 1 && y < h - 1)
    u[y * w + x] = 0.25f * (u[y * w + x - 1] + u[y * w + x + 1] + u[(y - 1) * w + x] + u[(y + 1) * w + x]);
}
void run(float *u, int w, int h) {
  for (int parity = 0; parity < 2; ++parity)
    relax<<<dim3((w + 63) / 64, (h + 7) / 8), dim3(32, 8)>>>(u, w, h, parity);
}
}
