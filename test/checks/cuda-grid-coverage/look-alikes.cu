// RUN: %verdicts %s --checks=-*,cuda-out-of-bounds,cuda-grid-coverage,cuda-thread-index,cuda-data-race
// Right programs that have the shape of a mistake.

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

namespace PaddedEarlyRead {
__global__ void paddedRead(const float *in, float *out, int n) {
  const int i = INDEX;
  const float x = in[i];
  if (i >= n)
    return;
  out[i] = x;
}
void run(float *out, int n) {
  float *v;
  const int blocks = (n + 255) / 256;
  cudaMalloc(&v, blocks * 256 * sizeof(float));
  paddedRead<<<blocks, 256>>>(v, out, n);
  cudaFree(v);
}
}

namespace HalfForPairs {
__global__ void half(float *v, int n) {
  int i = INDEX;
  if (i < n) {
    float t = v[i];
    v[i] = v[n - 1 - i];
    v[n - 1 - i] = t;
  }
}
void rev(float *v) {
  half<<<1024 / 2 / 256, 256>>>(v, 1024);
}
}

namespace MaskedRemainder {
__global__ void fill(float *v, int n) {
  const int i = INDEX;
  if (i < n)
    v[i] = 1;
}
void masked(float *v, int n) {
  if (n & 255)
    return;
  fill<<<n / 256, 256>>>(v, n);
}
}

namespace TailByOtherKernel {
__global__ void fill(float *v, int n) {
  const int i = INDEX;
  if (i < n)
    v[i] = 1;
}
__global__ void from(float *v, int first, int n) {
  const int i = first + INDEX;
  if (i < n)
    v[i] = 1;
}
void tailByOtherKernel(float *v, int n) {
  fill<<<n / 256, 256>>>(v, n);
  from<<<1, 256>>>(v, n & ~255, n);
}
}

namespace TailByPointer {
__global__ void fill(float *v, int n) {
  const int i = INDEX;
  if (i < n)
    v[i] = 1;
}
void tailByPointer(float *v, int n) {
  const int whole = n / 256;
  fill<<<whole, 256>>>(v, n);
  fill<<<1, 256>>>(v + whole * 256, n - whole * 256);
}
}

namespace TailOnHost {
__global__ void bump(float *v, int n) {
  int i = INDEX;
  if (i < n)
    v[i] += 1;
}
void hostTail(float *v, int n) {
  bump<<<n / 256, 256>>>(v, n);
  cudaDeviceSynchronize();
  for (int i = n / 256 * 256; i < n; ++i)
    v[i] += 1;
}
}

namespace GridSizedRows {
__global__ void blockPairs(float *v) {
  const int i = blockIdx.x * gridDim.x + threadIdx.x;
  if (threadIdx.x < gridDim.x)
    v[i] = 0;
}
void run(float *v) {
  blockPairs<<<8, 32>>>(v);
}
}

namespace SquareTile {
__global__ void fourRowsEach(float *v, int width) {
  const int y = blockIdx.y * blockDim.x + threadIdx.y;
  for (int j = 0; j < blockDim.x; j += blockDim.y)
    v[(y + j) * width + INDEX] = 0;
}
void run(float *v, int n) {
  fourRowsEach<<<dim3(4, 4), dim3(32, 8)>>>(v, n);
}
}

namespace RunHeads {
__global__ void runHeads(const int *sorted, int *runs, int n) {
  const int i = INDEX;
  if (i < n && (i == 0 || sorted[i] != sorted[i - 1]))
    runs[sorted[i]]++;
}
void run(int *p, int *q, int n) {
  runHeads<<<4, 64>>>(p, q, n);
}
}

namespace UniqueIndices {
__global__ void visit(const int *frontier, int *level, int n) {
  int i = INDEX;
  if (i < n)
    level[frontier[i]]++;
}
__global__ void label(const unsigned char *perm, const float *in, float *out) {
  out[perm[threadIdx.x]] += in[threadIdx.x];
}
void r(int *p, int *q, unsigned char *b, float *v, float *o, int n) {
  visit<<<(n + 63) / 64, 64>>>(p, q, n);
  label<<<1, 256>>>(b, v, o);
}
}

namespace StrideOfItsOwn {
__global__ void add(float *sums, int stride, int count) {
  const int i = INDEX;
  if (i < count) {
    sums[i] += 1;
    sums[i + stride] += 2;
  }
}
void run(float *sums, int floats, int count) {
  add<<<(count - 1) / 64 + 1, 64>>>(sums, floats / 3, count);
}
}

namespace AllButTheFirstBlock {
__global__ void bump(int *v, int n) {
  const int i = INDEX;
  if (i < n)
    v[i] += 1;
}
void run(int *v) {
  const int blocks = 4096 / 256;
  bump<<<blocks - 1, 256>>>(v + 256, 4096);
}
}
