// RUN: cuda-tidy %s --
// Right programs, each of a kind that was once reported in a public project.

#include <cstdlib>
#include <vector>

namespace UnrolledByBlocks {
// `4 * blockDim.x` says nothing of the size of a block.
__global__ void fold(int *v) {
  const unsigned first = blockIdx.x * blockDim.x * 8;
  const unsigned i = first + threadIdx.x;
  v[i] += v[i + 4 * blockDim.x];
  __syncthreads();
  if (threadIdx.x < 32)
    atomicAdd(&v[first], v[i + 32]);
}
void run(int threads) {
  int *v;
  cudaMalloc(&v, 65536 * sizeof(int));
  fold<<<65536 / threads / 8, threads>>>(v);
  cudaFree(v);
}
}

namespace TwoHalvesOfATile {
__global__ void load(const float *in, float *out) {
  __shared__ float tile[1024];
  tile[threadIdx.x] = in[threadIdx.x];
  tile[threadIdx.x + 8] = in[threadIdx.x + 8];
  __syncthreads();
  out[threadIdx.x] = tile[2 * threadIdx.x];
}
void run(float *in, float *out, int width) { load<<<1, width>>>(in, out); }
}

namespace ToldItsBlock {
__global__ void fold(int *v, int *out, int stride) {
  if (stride == 1 && threadIdx.x == 0) {
    *out = v[0] + v[1];
    return;
  }
  v[threadIdx.x] += v[threadIdx.x + stride];
}
void run(int *v, int *out, unsigned size) { fold<<<1, size / 2>>>(v, out, size / 2); }
}

namespace SecondQueueAtAnArgument {
__global__ void expand(int *out, unsigned room) {
  extern __shared__ int queues[];
  __shared__ unsigned length;
  if (threadIdx.x == 0)
    length = 0;
  __syncthreads();
  const int node = queues[threadIdx.x];
  queues[room + atomicAdd(&length, 1)] = node + 1;
  __syncthreads();
  out[threadIdx.x] = queues[room + threadIdx.x];
}
}

namespace FirstBlockNeedsNoCarry {
__global__ void add(int *v, const int *carry, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] += carry[blockIdx.x];
}
void run(int *v, int *carry, int blocks) { add<<<blocks - 1, 256>>>(v + 256, carry, 256 * blocks); }
}

namespace Offloaded {
void run(int n) {
  float *v;
  cudaMalloc(&v, n * sizeof(float));
#pragma acc parallel loop deviceptr(v)
  for (int i = 0; i < n; ++i)
    v[i] = 0;
#pragma omp target teams distribute parallel for is_device_ptr(v)
  for (int i = 0; i < n; ++i) {
    v[i] += 1;
  }
  cudaFree(v);
}
}

namespace NothingWasAllocated {
float *run(const std::vector<float> &scales) {
  float *v;
  cudaMalloc(&v, scales.size() * sizeof(float));
  if (scales.empty())
    cudaMalloc(&v, sizeof(float));
  return v;
}
}

namespace FilledInEarlierRounds {
int run(const int *steps) {
  std::vector<int> path;
  while (*steps) {
    if (*steps++ < 0)
      return path[0];
    path.push_back(*steps);
  }
  return 0;
}
}

namespace FilledByAHelperInEarlierRounds {
void evaluate(std::vector<float> &scores) { scores.resize(8); }
float best(const float *scores) { return scores[0]; }
float run(unsigned prompt, int rounds) {
  std::vector<float> scores;
  float sum = 0;
  for (int i = 0; i < rounds; ++i) {
    if (i > 0)
      evaluate(scores);
    if (i >= prompt)
      sum += best(scores.data());
  }
  return sum;
}
}

namespace BlockChosenByASwitch {
template <int Width> __global__ void scale(float *v, int rows, int width) {
  __shared__ float part[Width / 32];
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
  if (threadIdx.x < Width / 32)
    part[threadIdx.x] = 0;
  if (i < rows * width)
    v[i] = 0;
}
void run(float *v, int rows, int width) {
  switch (width) {
  case 2048:
    scale<512><<<rows, width / 4>>>(v, rows, 2048);
    break;
  case 4096:
    scale<1024><<<rows, width / 4>>>(v, rows, 4096);
  }
}
}

namespace HelperForAnyShape {
__device__ int rank() { return threadIdx.x + blockDim.x * threadIdx.y; }
__global__ void drain(int *next, int *out) {
  __shared__ int first;
  if (threadIdx.x == 0)
    first = atomicAdd(next, 256);
  __syncthreads();
  out[first + rank()] = 1;
}
}

namespace AtomicLoad {
// To add nothing gives every thread the same count.
__global__ void drain(int *count, int *out) {
  const int rounds = atomicAdd(count, 0);
  for (int round = 0; round < rounds; ++round) {
    out[threadIdx.x] += round;
    __syncthreads();
  }
  __syncthreads();
}
void run(int *count, int *out) { drain<<<1, 64>>>(count, out); }
}

namespace LoopAfterLongCall {
// The inner loop is past the limit on steps, and the vector still grows.
#define TEN_TIMES(x) x x x x x x x x x x
struct Row {
  double cells[4];
  void refine() { TEN_TIMES(TEN_TIMES(TEN_TIMES(cells[0] += cells[1];))) }
};
std::vector<Row> load() {
  std::vector<Row> rows;
  while (rand()) {
    if (!rand())
      break;
    Row next{};
    next.refine();
    for (int i = 0; i < 4; ++i)
      next.cells[i] *= 2;
    rows.push_back(next);
  }
  return rows;
}
double first() { return load()[0].cells[0]; }
}

namespace WarpSizeInConstants {
struct Device {
  int warpMask, warpBits;
};
__constant__ Device device;
__global__ void lead(int *out) {
  int best = out[threadIdx.x];
  if (threadIdx.x >> device.warpBits == 0)
    best = max(best, __shfl_xor_sync(0xffffffff, best, 1));
  __syncthreads();
  out[threadIdx.x] = best;
}
void run(int *out) { lead<<<1, 128>>>(out); }
}
