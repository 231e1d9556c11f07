// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-unset-pointer. Model-labelled.

#include <cstring>
#include <initializer_list>
#include <tuple>
#include <utility>

__global__ void fill(float *out) { out[threadIdx.x] = 1; }

namespace AllocatedThroughATable {
void run() {
  float *a, *b;
  const struct {
    float **slot;
    size_t bytes;
  } table[] = {{&a, 128}, {&b, 256}};
  for (const auto &entry : table)
    cudaMalloc(entry.slot, entry.bytes);
  fill<<<1, 32>>>(a);
  fill<<<1, 64>>>(b);
  cudaFree(a);
  cudaFree(b);
}
}

namespace CarvedByAFold {
template <class... T> void carve(char *arena, T *&...parts) { ((parts = reinterpret_cast<T *>(arena), arena += 256), ...); }
void run(char *arena) {
  float *a = nullptr;
  int *b = nullptr;
  carve(arena, a, b);
  fill<<<1, 32>>>(a);
  cudaMemset(b, 0, 256);
}
}

namespace TiedFromAPair {
std::pair<float *, float *> split(float *p) { return {p, p + 32}; }
void run(float *p) {
  float *a, *b;
  std::tie(a, b) = split(p);
  fill<<<1, 32>>>(a);
  fill<<<1, 32>>>(b);
}
}

namespace FetchedFromTheDevice {
__device__ float *published;
void run(float **slot) {
  float *p = nullptr, *q;
  cudaMemcpyFromSymbol(&p, published, sizeof(p));
  cudaMemcpy(&q, slot, sizeof(q), cudaMemcpyDeviceToHost);
  fill<<<1, 32>>>(p);
  fill<<<1, 32>>>(q);
}
}

namespace FromAnotherProcess {
void run(cudaIpcMemHandle_t handle, const char *message) {
  float *p = nullptr, *q = nullptr;
  cudaIpcOpenMemHandle(reinterpret_cast<void **>(&p), handle, cudaIpcMemLazyEnablePeerAccess);
  std::memcpy(&q, message, sizeof(q));
  fill<<<1, 32>>>(p);
  fill<<<1, 32>>>(q);
  cudaIpcCloseMemHandle(p);
}
}

namespace ZeroBetaSkipsTheRead {
__global__ void blend(float *out, const float *old, float beta) { out[threadIdx.x] = beta != 0 ? beta * old[threadIdx.x] : 0; }
void run(float *out) { blend<<<1, 32>>>(out, nullptr, 0); }
}

namespace FirstStepHasNoHistory {
__global__ void advance(float *now, const float *before, int step) {
  float x = 1;
  for (int k = 0; k < step; ++k)
    x += before[k * 32 + threadIdx.x];
  now[threadIdx.x] = x;
}
void run(float *now) { advance<<<1, 32>>>(now, nullptr, 0); }
}

namespace CarryOnlyForLaterBlocks {
// With one block there is no carry to read.
__global__ void addCarry(float *v, const float *carry) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] += blockIdx.x > 0 ? carry[blockIdx.x - 1] : 0;
}
void run(float *v) { addCarry<<<1, 128>>>(v, nullptr); }
}

namespace WorkspaceOnlyWhenSplit {
__global__ void product(float *out, float *partials) {
  if (gridDim.z == 1)
    out[threadIdx.x] = 1;
  else
    partials[blockIdx.z * 32 + threadIdx.x] = 1;
}
void run(float *out) { product<<<1, 32>>>(out, nullptr); }
}

namespace SharedOrGlobalScratch {
__global__ void work(float *out, float *scratch) {
  extern __shared__ float fast[];
  scratch = scratch ? scratch : fast;
  scratch[threadIdx.x] = 1;
  out[threadIdx.x] = scratch[threadIdx.x];
}
void run(float *out) { work<<<1, 32, 128>>>(out, nullptr); }
}

namespace FunctorIgnoresItsOperand {
struct NoBias {
  __device__ float operator()(const float *, int) const { return 0; }
};
template <class Bias> __global__ void epilogue(float *out, const float *bias, Bias read) { out[threadIdx.x] += read(bias, threadIdx.x); }
void run(float *out) { epilogue<<<1, 32>>>(out, nullptr, NoBias()); }
}

namespace PointerAsATypeTag {
template <class T> __global__ void stride(int *out, const T *tag) { out[threadIdx.x] = threadIdx.x * sizeof(*tag); }
void run(int *out) { stride<<<1, 32>>>(out, static_cast<double *>(nullptr)); }
}

namespace ArgumentsBoundBeforeAllocation {
void run() {
  float *p = nullptr;
  void *arguments[] = {&p};
  cudaMalloc(&p, 128);
  cudaLaunchKernel(reinterpret_cast<void *>(fill), 1, 32, arguments, 0, nullptr);
  cudaFree(p);
}
}

namespace CountThenFill {
__global__ void emit(const float *in, int *count, int *slots, int capacity) {
  if (in[threadIdx.x] <= 0)
    return;
  const int at = atomicAdd(count, 1);
  if (at < capacity)
    slots[at] = threadIdx.x;
}
void run(float *in, int *count) { emit<<<1, 32>>>(in, count, nullptr, 0); }
}

namespace SetThroughAUnion {
void run() {
  union {
    void *raw;
    float *typed;
  } p = {nullptr};
  cudaMalloc(&p.raw, 128);
  fill<<<1, 32>>>(p.typed);
  cudaFree(p.raw);
}
}
