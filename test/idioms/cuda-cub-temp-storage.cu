// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-cub-temp-storage. Model-labelled.

#include <algorithm>
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

using Reduce = cub::DeviceReduce;
using Sort = cub::DeviceRadixSort;

namespace TwoPhaseLambda {
template <class F> void twice(cudaStream_t s, F call) {
  size_t bytes = 0;
  call(nullptr, bytes);
  void *storage;
  cudaMallocAsync(&storage, bytes, s);
  call(storage, bytes);
  cudaFreeAsync(storage, s);
}
void run(const int *in, int *out, int n, cudaStream_t s) {
  twice(s, [&](void *p, size_t &b) { Reduce::Sum(p, b, in, out, n, s); });
}
}

namespace GrowOnlyWorkspace {
struct Workspace {
  void *data = nullptr;
  size_t capacity = 0;
  void reserve(size_t bytes) {
    if (bytes <= capacity)
      return;
    cudaFree(data);
    cudaMalloc(&data, bytes);
    capacity = bytes;
  }
  ~Workspace() { cudaFree(data); }
};
void run(const int *in, int *sum, int *sorted, int n) {
  Workspace w;
  size_t bytes = 0;
  Reduce::Sum(nullptr, bytes, in, sum, n);
  w.reserve(bytes);
  Reduce::Sum(w.data, w.capacity, in, sum, n);
  Sort::SortKeys(nullptr, bytes, in, sorted, n);
  w.reserve(bytes);
  Sort::SortKeys(w.data, w.capacity, in, sorted, n);
}
}

namespace ReusedIfLargeEnough {
bool run(const int *in, int *sum, int *sorted, int n) {
  size_t have = 0, need = 0;
  Reduce::Sum(nullptr, have, in, sum, n);
  Sort::SortKeys(nullptr, need, in, sorted, n);
  if (need > have)
    have = need;
  void *storage;
  cudaMalloc(&storage, have);
  Reduce::Sum(storage, have, in, sum, n);
  Sort::SortKeys(storage, have, in, sorted, n);
  cudaFree(storage);
  return true;
}
}

namespace SortOnlyIfItFits {
bool run(void *storage, size_t capacity, const int *in, int *sum, int *sorted, int n) {
  size_t forSum = 0, forSort = 0;
  Reduce::Sum(nullptr, forSum, in, sum, n);
  Sort::SortKeys(nullptr, forSort, in, sorted, n);
  if (forSum > capacity || forSort > forSum)
    return false;
  Reduce::Sum(storage, forSum, in, sum, n);
  Sort::SortKeys(storage, forSum, in, sorted, n);
  return true;
}
}

namespace CarvedArena {
void run(const int *in, int *out, int n) {
  size_t bytes = 0;
  cub::DeviceScan::ExclusiveSum(nullptr, bytes, in, out, n);
  const size_t front = (n * sizeof(int) + 255) & ~size_t(255);
  char *arena;
  cudaMalloc(&arena, front + bytes);
  cub::DeviceScan::ExclusiveSum(arena + front, bytes, in, reinterpret_cast<int *>(arena), n);
  cudaMemcpy(out, arena, n * sizeof(int), cudaMemcpyDeviceToDevice);
  cudaFree(arena);
}
}

namespace RoundedToWords {
void run(const int *in, int *out, int n) {
  size_t bytes = 0;
  Reduce::Sum(nullptr, bytes, in, out, n);
  const size_t words = (bytes - 1) / sizeof(uint4) + 1;
  uint4 *storage;
  cudaMalloc(&storage, words * sizeof(uint4));
  Reduce::Sum(storage, bytes, in, out, n);
  cudaFree(storage);
}
}

namespace QueryInConstructor {
struct Plan {
  explicit Plan(int n) : n(n) { Reduce::Sum(nullptr, bytes, (const int *)nullptr, (int *)nullptr, n); }
  void run(void *storage, const int *in, int *out) { Reduce::Sum(storage, bytes, in, out, n); }
  size_t bytes = 0;
  int n;
};
Plan plan(int n) { return Plan(n); }
}

namespace PassThroughApi {
cudaError_t sum(void *storage, size_t *bytes, const int *in, int *out, int n) {
  if (!storage)
    return Reduce::Sum(nullptr, *bytes, in, out, n);
  return Reduce::Sum(storage, *bytes, in, out, n);
}
}

namespace ProbeForSupport {
// Only the status is wanted: it tells whether the binary has code for this GPU.
bool supported() {
  size_t unused = 0;
  return Reduce::Sum(nullptr, unused, (const int *)nullptr, (int *)nullptr, 1) == cudaSuccess;
}
}

namespace SizesInTable {
void run(const int *in, int *sum, int *sorted, int n) {
  size_t sizes[2] = {};
  Reduce::Sum(nullptr, sizes[0], in, sum, n);
  Sort::SortKeys(nullptr, sizes[1], in, sorted, n);
  size_t bytes = *std::max_element(sizes, sizes + 2);
  void *storage;
  cudaMalloc(&storage, bytes);
  Reduce::Sum(storage, bytes, in, sum, n);
  Sort::SortKeys(storage, bytes, in, sorted, n);
  cudaFree(storage);
}
}

namespace ReferenceIntoDynamicShared {
__global__ void total(const float *v, float *out) {
  using Block = cub::BlockReduce<float, 128>;
  extern __shared__ __align__(16) char pool[];
  auto &storage = *reinterpret_cast<Block::TempStorage *>(pool);
  const float sum = Block(storage).Sum(v[threadIdx.x]);
  if (threadIdx.x == 0)
    *out = sum;
}
void run(float *v, float *out) { total<<<1, 128, sizeof(cub::BlockReduce<float, 128>::TempStorage)>>>(v, out); }
}

namespace DirectLoadNeedsNoStorage {
// The storage of a direct load is an empty type.
__global__ void sums(const int *in, int *out) {
  using Load = cub::BlockLoad<int, 128, 2, cub::BLOCK_LOAD_DIRECT>;
  Load::TempStorage none;
  int items[2];
  Load(none).Load(in, items);
  out[threadIdx.x] = items[0] + items[1];
}
void run(int *in, int *out) { sums<<<1, 128>>>(in, out); }
}

namespace ShuffleScanNeedsNoStorage {
__global__ void prefix(int *v) {
  using Scan = cub::WarpScan<int>;
  Scan::TempStorage none;
  int x = v[threadIdx.x];
  Scan(none).InclusiveSum(x, x);
  v[threadIdx.x] = x;
}
void run(int *v) { prefix<<<1, 64>>>(v); }
}

namespace UnionOfStages {
__global__ void scan(const int *in, int *out) {
  using Load = cub::BlockLoad<int, 128, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<int, 128>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
  } stages;
  auto &[first, second] = *reinterpret_cast<int2 *>(out + 2 * threadIdx.x);
  int items[2];
  Load(stages.load).Load(in, items);
  __syncthreads();
  auto &&forScan = stages.scan;
  Scan(forScan).ExclusiveSum(items, items);
  first = items[0];
  second = items[1];
}
void run(int *in, int *out) { scan<<<1, 128>>>(in, out); }
}
