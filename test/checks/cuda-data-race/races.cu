// RUN: %verdicts %s --checks=-*,cuda-data-race

#include <cooperative_groups.h>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

struct Totals {
  int count;
  float sum;
};

__global__ void member(const float *in, Totals *t) {
  t->sum += in[INDEX]; // SAFE: atomicAdd(&t->sum, in[INDEX]);
}
__global__ void acrossBlocks(const float *in, float *out) {
  if (threadIdx.x == 0)
    out[0] += in[blockIdx.x]; // SAFE: atomicAdd(&out[0], in[blockIdx.x]);
}
__global__ void counts(int *count) {
  ++count[threadIdx.x % 4]; // SAFE: atomicAdd(&count[threadIdx.x % 4], 1);
}
__global__ void truncates(const float *in, int *out) {
  *out += in[INDEX]; // UNSAFE: atomicAdd(out, in[INDEX]);
}
__global__ void product(const float *in, float *out) {
  *out *= in[INDEX]; // DECLINED: this is not a plain sum
}
__global__ void narrow(const short *in, short *out) {
  *out += in[INDEX]; // DECLINED: atomicAdd cannot stand for this
}
__global__ void valueUsed(int *count, int *slots) {
  slots[INDEX] = ++*count; // DECLINED: atomicAdd cannot stand for this
}
template <class T> __global__ void anyType(const T *in, T *out) {
  *out += in[INDEX]; // DECLINED: one edit does not suit them all
}
__global__ void lastWins(int *out) {
  out[blockIdx.x] = threadIdx.x; // FOUND: store different values
}
__global__ void inPlace(float *v, int n) {
  const int i = INDEX;
  if (i > 0 && i < n - 1)
    v[i] = v[i - 1] + v[i + 1]; // FOUND: write to a second buffer
}
__global__ void histogram(const unsigned char *in, int *bins) {
  bins[in[INDEX]]++; // SAFE: atomicAdd(&bins[in[INDEX]], 1);
}
__global__ void halfAtomic(const int *to, const float *in, float *sums, int *sizes) {
  const int k = to[INDEX];
  atomicAdd(&sizes[k], 1);
  sums[k] += in[INDEX]; // SAFE: atomicAdd(&sums[k], in[INDEX]);
}
__global__ void serial(float *v, float *w) {
  *v += 1; // FOUND: the kernel never looks at threadIdx
  *w += 1;
}

void faulty(float *in, float *out, int *p, int *q, short *s, short *r,
            Totals *t, unsigned char *bytes, int n) {
  member<<<4, 64>>>(in, t);
  acrossBlocks<<<4, 64>>>(in, out);
  counts<<<4, 64>>>(p);
  truncates<<<4, 64>>>(in, p);
  product<<<4, 64>>>(in, out);
  narrow<<<4, 64>>>(s, r);
  valueUsed<<<4, 64>>>(p, q);
  anyType<<<4, 64>>>(in, out);
  anyType<<<4, 64>>>(s, r);
  lastWins<<<4, 64>>>(p);
  inPlace<<<(n + 63) / 64, 64>>>(out, n);
  histogram<<<8, 64>>>(bytes, p);
  halfAtomic<<<4, 64>>>(p, in, out, q);
  serial<<<4, 64>>>(in, out);
}

// All that follows is correct.

__global__ void flag(const float *in, int *found) {
  if (in[INDEX] < 0)
    *found = 1;
  found[1] |= 4;
}
__global__ void scopes(int *v) {
  atomicAdd(v, 1);
  atomicAdd_block(v + 1 + blockIdx.x, 1);
  atomicAdd_system(v, 1);
}
__global__ void privatised(const unsigned char *in, int *bins, int n) {
  __shared__ int own[16][64];
  for (int k = 0; k < 16; ++k)
    own[k][threadIdx.x] = 0;
  for (int i = INDEX; i < n; i += blockDim.x * gridDim.x)
    own[in[i] % 16][threadIdx.x]++;
  for (int k = 0; k < 16; ++k)
    atomicAdd(&bins[k], own[k][threadIdx.x]);
}
__global__ void aggregated(const float *in, int *count, int *slots) {
  if (in[INDEX] > 0) {
    const auto group = cooperative_groups::coalesced_threads();
    int first;
    if (group.thread_rank() == 0)
      first = atomicAdd(count, group.size());
    slots[group.shfl(first, 0) + group.thread_rank()] = INDEX;
  }
}
__global__ void owner(const int *keys, int *bins, int n) {
  for (int k = 0; k < n; ++k)
    if (keys[k] % (blockDim.x * gridDim.x) == INDEX)
      bins[keys[k]]++;
}
__global__ void permuted(const int *order, const float *in, float *out) {
  out[order[INDEX]] += in[INDEX];
}
__global__ void butterfly(float *v, int bit) {
  const int i = INDEX, other = i ^ bit;
  if (other > i) {
    const float a = v[i], b = v[other];
    v[i] = a + b;
    v[other] = a - b;
  }
}
__global__ void stage(float *v, int half) {
  const int i = INDEX / half * 2 * half + INDEX % half;
  const float a = v[i], b = v[i + half];
  v[i] = a + b;
  v[i + half] = a - b;
}
__global__ void redBlack(float *v, int colour, int n) {
  const int i = INDEX;
  if (i > 0 && i < n - 1 && i % 2 == colour)
    v[i] = v[i - 1] + v[i + 1];
}
__global__ void reverse(float *v, int n) {
  const int i = INDEX;
  if (i < n / 2) {
    const float kept = v[i];
    v[i] = v[n - 1 - i];
    v[n - 1 - i] = kept;
  }
}
__global__ void fold(float *v, int half) {
  if (INDEX < half)
    v[INDEX] += v[INDEX + half];
}
__global__ void inTurns(const float *in, float *out) {
  for (int turn = 0; turn < blockDim.x; ++turn) {
    if (threadIdx.x == turn)
      out[blockIdx.x] += in[INDEX];
    __syncthreads();
  }
}
__global__ void locked(const float *in, float *out, int *lock) {
  if (threadIdx.x != 0)
    return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *out += in[blockIdx.x];
  __threadfence();
  atomicExch(lock, 0);
}
__global__ void lastBlock(float *out, unsigned *done) {
  if (threadIdx.x == 0 && atomicInc(done, gridDim.x) == gridDim.x - 1)
    *out += 1;
}
__global__ void sparseRows(const int *starts, const float *in, float *out) {
  for (int k = starts[INDEX]; k < starts[INDEX + 1]; ++k)
    out[INDEX] += in[k];
}
__global__ void anyWinner(const int *v, int *where, int key) {
  if (v[INDEX] == key)
    *where = INDEX;
}
__global__ void elected(const float *in, float *out) {
  if (threadIdx.x % 32 == __ffs(__activemask()) - 1)
    out[INDEX / 32] += in[INDEX];
}
__global__ void eliminate(float *a, int pivot, int n) {
  const int col = INDEX, row = blockIdx.y;
  if (row > pivot && col > pivot && col < n)
    a[row * n + col] -= a[row * n + pivot] * a[pivot * n + col];
}
__global__ void wavefront(int *a, int diagonal, int n) {
  const int i = INDEX + 1, j = diagonal - i;
  if (i < n && j > 0 && j < n)
    a[i * n + j] = a[(i - 1) * n + j] + a[i * n + j - 1];
}
__global__ void byGrid(float *v) {
  const float next = v[INDEX + 1];
  cooperative_groups::this_grid().sync();
  v[INDEX] = next;
}

void correct(float *in, float *out, int *p, int *q, unsigned *done,
             unsigned char *bytes, int n) {
  flag<<<4, 64>>>(in, p);
  scopes<<<4, 64>>>(p);
  privatised<<<4, 64>>>(bytes, p, n);
  aggregated<<<4, 64>>>(in, p, q);
  owner<<<4, 64>>>(p, q, n);
  permuted<<<4, 64>>>(p, in, out);
  for (int bit = 1; bit < 256; bit *= 2) {
    butterfly<<<4, 64>>>(out, bit);
    stage<<<2, 64>>>(out, bit);
    fold<<<4, 64>>>(out, 128 / bit);
  }
  redBlack<<<(n + 63) / 64, 64>>>(out, 1, n);
  reverse<<<(n + 63) / 64, 64>>>(out, n);
  inTurns<<<4, 64>>>(in, out);
  locked<<<4, 64>>>(in, out, p);
  lastBlock<<<4, 64>>>(out, done);
  sparseRows<<<4, 64>>>(p, in, out);
  anyWinner<<<4, 64>>>(p, q, n);
  elected<<<4, 64>>>(in, out);
  eliminate<<<dim3((n + 63) / 64, n), 64>>>(out, *p, n);
  wavefront<<<4, 64>>>(q, *p, n);
  void *arguments[] = {&out};
  cudaLaunchCooperativeKernel((void *)byGrid, 4, 64, arguments);
}
