// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-out-of-bounds. Model-labelled.

#include <algorithm>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

template <class T> struct Buffer {
  explicit Buffer(size_t n) { cudaMalloc(&p, n * sizeof(T)); }
  Buffer(const Buffer &) = delete;
  ~Buffer() { cudaFree(p); }
  T *p;
};

namespace PitchedRowsAsVectors {
__global__ void clear(char *image, size_t pitch, int height) {
  const int x = INDEX, y = blockIdx.y;
  if (x * sizeof(float4) < pitch && y < height)
    reinterpret_cast<float4 *>(image + y * pitch)[x] = {};
}
void run(int height) {
  char *image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 1001 * sizeof(float), height);
  clear<<<dim3((pitch / 16 + 63) / 64, height), 64>>>(image, pitch, height);
  cudaFree(image);
}
}

namespace OneBasedPointer {
__global__ void axpy(float *y, int n) {
  const int i = INDEX + 1;
  --y;
  if (i <= n)
    y[i] = i;
}
void run(int n) {
  Buffer<float> y(n);
  axpy<<<(n + 127) / 128, 128>>>(y.p, n);
}
}

namespace StaggeredFaces {
__global__ void flux(const float *cells, float *faces, int nx, int ny) {
  const int x = INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > nx || y >= ny)
    return;
  faces[y * (nx + 1) + x] = (x < nx ? cells[y * nx + x] : 0) - (x ? cells[y * nx + x - 1] : 0);
}
void run(int nx, int ny) {
  Buffer<float> cells(nx * ny), faces((nx + 1) * ny);
  flux<<<dim3((nx + 32) / 32, (ny + 7) / 8), dim3(32, 8)>>>(cells.p, faces.p, nx, ny);
}
}

namespace UnsignedCompareForBothEnds {
__global__ void convolve(const float *in, float *out, int n) {
  const int i = INDEX;
  float sum = 0;
  for (int k = -3; k <= 3; ++k)
    if (unsigned(i + k) < unsigned(n))
      sum += in[i + k];
  if (i < n)
    out[i] = sum;
}
void run(int n) {
  Buffer<float> in(n), out(n);
  convolve<<<(n + 127) / 128, 128>>>(in.p, out.p, n);
}
}

namespace PredicatesInABitMask {
__global__ void copy(const float *in, float *out, int n) {
  const int base = blockIdx.x * 512 + threadIdx.x;
  unsigned valid = 0;
  for (int k = 0; k < 4; ++k)
    valid |= unsigned(base + k * 128 < n) << k;
  for (int k = 0; k < 4; ++k)
    if (valid >> k & 1)
      out[base + k * 128] = in[base + k * 128];
}
void run(int n) {
  Buffer<float> in(n), out(n);
  copy<<<(n + 511) / 512, 128>>>(in.p, out.p, n);
}
}

namespace LastTileSlidesBack {
__global__ void fill(float *out, int n) {
  const int first = min(int(blockIdx.x * blockDim.x), n - int(blockDim.x));
  out[first + threadIdx.x] = 1;
}
void run(int n) {
  if (n < 256)
    return;
  Buffer<float> out(n);
  fill<<<(n + 255) / 256, 256>>>(out.p, n);
}
}

namespace GuardOnlyInTheLastBlock {
template <bool Full> __device__ void tile(float *v, int left) {
  if (Full || threadIdx.x < left)
    v[threadIdx.x] = 0;
}
__global__ void clear(float *v, int n) {
  const int first = blockIdx.x * 256;
  if (blockIdx.x + 1 < gridDim.x)
    tile<true>(v + first, 256);
  else
    tile<false>(v + first, n - first);
}
void run(int n) {
  Buffer<float> v(n);
  clear<<<(n + 255) / 256, 256>>>(v.p, n);
}
}

namespace SpareThreadsWriteADummy {
__global__ void twice(const float *in, float *out, float *dummy, int n) {
  const int i = INDEX;
  const float *from = in + i;
  float *to = out + i;
  if (i >= n) {
    from = in;
    to = dummy + threadIdx.x;
  }
  *to = 2 * *from;
}
void run(int n) {
  Buffer<float> in(n), out(n), dummy(128);
  twice<<<(n + 127) / 128, 128>>>(in.p, out.p, dummy.p, n);
}
}

namespace AsyncCopyWithZeroFill {
// With a source size of 0 the instruction reads nothing.
__global__ void load(const float *in, float *out, int n) {
  __shared__ float tile[128];
  const int i = INDEX;
  const unsigned to = __cvta_generic_to_shared(&tile[threadIdx.x]);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;\ncp.async.wait_all;" ::"r"(to), "l"(&in[i]), "r"(i < n ? 4 : 0) : "memory");
  if (i < n)
    out[i] = tile[threadIdx.x];
}
void run(int n) {
  Buffer<float> in(n), out(n);
  load<<<(n + 127) / 128, 128>>>(in.p, out.p, n);
}
}

namespace HeaderWithTrailingItems {
struct List {
  int count;
  int items[1];
};
__global__ void fill(List *list, int n) {
  const int i = INDEX;
  if (i < n)
    list->items[i] = i;
}
void run() {
  List *list;
  cudaMalloc(&list, sizeof(List) + 999 * sizeof(int));
  fill<<<8, 128>>>(list, 1000);
  cudaFree(list);
}
}

namespace BitmapWordForEachWarp {
__global__ void pack(const float *in, unsigned *bits, int n) {
  const int i = INDEX;
  const unsigned word = __ballot_sync(0xffffffff, i < n && in[i] > 0);
  const unsigned live = __ballot_sync(0xffffffff, i < n);
  if (live && threadIdx.x % 32 == 0)
    bits[i / 32] = word;
}
void run() {
  Buffer<float> in(900);
  Buffer<unsigned> bits((900 + 31) / 32);
  pack<<<4, 256>>>(in.p, bits.p, 900);
}
}

namespace MirroredBorder {
__device__ int reflect(int i, int n) {
  i = abs(i);
  return i < n ? i : 2 * n - 2 - i;
}
__global__ void blur(const float *in, float *out, int n) {
  const int i = INDEX;
  if (i < n)
    out[i] = in[reflect(i - 2, n)] + in[reflect(i + 2, n)];
}
void run(int n) {
  if (n < 3)
    return;
  Buffer<float> in(n), out(n);
  blur<<<(n + 127) / 128, 128>>>(in.p, out.p, n);
}
}

namespace ReferenceBoundBeforeTheGuard {
__device__ void storeIf(bool live, float &cell, float x) {
  if (live)
    cell = x;
}
__global__ void fill(float *v, int n) {
  const int i = INDEX;
  float &cell = v[i];
  storeIf(i < n, cell, 1);
}
void run(int n) {
  Buffer<float> v((n + 127) / 128 * 128);
  fill<<<(n + 127) / 128, 128>>>(v.p, n);
}
}

namespace PaddedToAPowerOfTwo {
__global__ void pad(float *v, int n) {
  const int i = INDEX;
  const float x = v[i];
  v[i] = i < n ? x : 1e30f;
}
void run(int n) {
  int size = 256;
  while (size < n)
    size *= 2;
  Buffer<float> v(size);
  pad<<<(n + 255) / 256, 256>>>(v.p, n);
}
}

namespace WholeWarpsLeaveByVote {
// The rows are padded to whole warps, and a warp with no work leaves together.
__global__ void scale(float *v, int n) {
  const int i = INDEX;
  if (__all_sync(0xffffffff, i >= n))
    return;
  v[i] *= 2;
}
void run(int n) {
  Buffer<float> v((n + 31) / 32 * 32);
  scale<<<(n + 255) / 256, 256>>>(v.p, n);
}
}

namespace SentinelInTheSpareSlot {
// The caller's array has n + 1 slots; the extra thread exists as the grid is for n + 1.
__global__ void starts(const int *lengths, int *out, int n) {
  const int i = INDEX;
  if (i > n)
    return;
  out[i] = i == n ? 0 : lengths[i];
}
void run(int *lengths, int *out, int n) { starts<<<(n + 256) / 256, 256>>>(lengths, out, n); }
}
