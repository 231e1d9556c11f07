// RUN: not cuda-tidy %s --stats -- > %t.text 2> %t.stats
// RUN: FileCheck %s < %t.text
// RUN: FileCheck %s --check-prefix=STATS < %t.stats
// The second run is cached, and says the same.
// RUN: not cuda-tidy %s --output-format=json -- | FileCheck %s --check-prefix=JSON
// RUN: cuda-tidy %s --dump=time -- | FileCheck %s --check-prefix=TIME
// RUN: not cuda-tidy %s --dump=memory --fix -- 2>&1 | FileCheck %s --check-prefix=BOTH

// TIME: "traceEvents"{{.*}}"Total MemoryFacts"
// BOTH: --dump only prints

template <int Depth> void descend(float *p) {
  if constexpr (Depth > 0)
    descend<Depth - 1>(p);
  // STATS-DAG: limits.cu:[[@LINE-1]]:5: cut short by the limit on call-depth
  // JSON: "limit": "call-depth",
  // JSON-NEXT: "line": [[@LINE-3]],
}
template void descend<12>(float *);

template <int Width> __global__ void gated() {
  if (threadIdx.x < Width)
    __syncthreads();
  // CHECK: :[[@LINE-1]]:5: warning: only some threads
  __syncthreads();
}
void instances() {
  gated<64><<<1, 64>>>();
  gated<65><<<1, 64>>>();
  gated<66><<<1, 64>>>();
  gated<67><<<1, 64>>>();
  gated<68><<<1, 64>>>();
  gated<16><<<1, 64>>>();
}

#define FIVE(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
#define TEN(...) FIVE(__VA_ARGS__) FIVE(__VA_ARGS__)
__device__ void step(float *v) { v[threadIdx.x] += 1; }
__global__ void lengthy(float *v) { TEN(TEN(TEN(step(v);))) }
// STATS-DAG: limits.cu:[[@LINE-1]]:{{.*}} cut short by the limit on steps

void caller(int n) {
  float *d;
  cudaMalloc(&d, 128);
  // CHECK: :[[@LINE-1]]:3: warning: the device memory that 'd' points to is never freed
  for (int i = 0; i < n; ++i) {
    TEN(lengthy<<<1, 32>>>(d);)
  }
}
