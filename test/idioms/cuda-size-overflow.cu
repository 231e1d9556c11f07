// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-size-overflow. Model-labelled.

#include <algorithm>
#include <climits>
#include <cstdint>
#include <thrust/device_vector.h>

namespace WideTermLeads {
void run(float **p) {
  const int tokens = 131072, hidden = 32768;
  cudaMalloc(p, 1ull * tokens * hidden * 2);
}
}

namespace SizeLiterals {
constexpr size_t operator""_GiB(unsigned long long n) { return n << 30; }
void run(char **p) { cudaMalloc(p, 6_GiB + 512 * 1024 * 1024); }
}

namespace NegatedAlignmentMask {
void run(char **p) {
  const size_t bytes = 5ull << 30;
  const int alignment = 1 << 21;
  cudaMalloc(p, (bytes + alignment - 1) & -alignment);
}
}

namespace PaddingByUnsignedNegation {
// The low bits of the negated size are the padding.
void run(char *p) {
  const size_t bytes = (5ull << 30) + 3;
  const unsigned padding = -static_cast<unsigned>(bytes) & 255u;
  cudaMemset(p + bytes, 0, padding);
}
}

namespace ChunkClampedBeforeNarrowing {
void run(char *to, const char *from) {
  const size_t total = 6ull << 30;
  for (size_t done = 0; done < total;) {
    const int chunk = std::min<size_t>(total - done, 1 << 30);
    cudaMemcpy(to + done, from + done, chunk, cudaMemcpyDefault);
    done += chunk;
  }
}
}

namespace NarrowPathOnlyIfItFits {
static void allocate(float **p, int rows, int columns) {
  if (rows <= INT_MAX / columns) {
    const int cells = rows * columns;
    cudaMalloc(p, cells * sizeof(float));
  } else {
    cudaMalloc(p, size_t(rows) * columns * sizeof(float));
  }
}
void run(float **p) {
  allocate(p, 100, 100);
  allocate(p + 1, 60000, 60000);
}
}

namespace RefusedBeforeTheProduct {
static bool allocate(float **p, int side) {
  if (side > 46340)
    return false;
  return cudaMalloc(p, side * side * sizeof(float)) == cudaSuccess;
}
void run(float **p) {
  if (!allocate(p, 65536))
    allocate(p, 16384);
}
}

namespace RandomSizeForATest {
void run(char **p) {
  const uint32_t seed = 20240229u;
  const uint32_t next = seed * 1664525u + 1013904223u;
  cudaMalloc(p, 1 + (next >> 20));
}
}

namespace IndexTypeChosenBySize {
template <long long Side> void allocate(float **p) {
  using Index = std::conditional_t<(Side > 46340), int64_t, int32_t>;
  const Index side = Side;
  cudaMalloc(p, side * side * sizeof(float));
}
void run(float **p) {
  allocate<1024>(p);
  allocate<65536>(p + 1);
}
}

namespace HalvedUntilItFits {
void run(float **p) {
  int batch = 65536;
  const int features = 65536;
  while (int64_t(batch) * features > INT_MAX)
    batch /= 2;
  cudaMalloc(p, batch * features * sizeof(float));
}
}

namespace TileOfAHugeMatrix {
static void allocate(float **p, int rows, int columns) {
  rows = std::min(rows, 4096);
  cudaMalloc(p, rows * columns * sizeof(float));
}
void run(float **p) { allocate(p, 100000, 100000); }
}

namespace PairedArguments {
static void allocate(float **p, int rows, int columns) { cudaMalloc(p, rows * columns * sizeof(float)); }
void run(float **p, bool tall) {
  allocate(p, 1000000, 8);
  allocate(p + 1, 8, 1000000);
  allocate(p + 2, tall ? 1000000 : 8, tall ? 8 : 1000000);
}
}

namespace RemainderOfAWideSize {
void run(char *p) {
  const size_t bytes = (8ull << 30) + 13;
  const int tail = bytes % 16;
  cudaMemset(p + bytes - tail, 0, tail);
  const int pages = bytes >> 21;
  thrust::device_vector<char> resident(pages + 1);
}
}
