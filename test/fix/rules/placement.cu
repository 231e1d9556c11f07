// RUN: %verdicts %s
// A new statement runs exactly when it should, and its names mean what they did.

__global__ void put(int *p) { p[threadIdx.x] = 1; }
__device__ int done;

#define REQUIRE(c) if (!(c)) return false
#define LEAVE return false
#define ON_ROOT if (rank == 0)
#define PARALLEL _Pragma("omp parallel for")

bool jump_in_macro(int n) {
  int *d;
  cudaMalloc(&d, 256);
  REQUIRE(n > 0); // DECLINED: only under a condition
  cudaFree(d);
  return true;
}

bool condition_in_macro(int rank) {
  int *d;
  cudaMalloc(&d, 256);
  ON_ROOT return false; // DECLINED: only under a condition
  cudaFree(d);
  return true;
}

bool plain_jump_in_macro(int n) {
  int *d;
  cudaMalloc(&d, 256);
  if (n == 0)
    LEAVE; // SAFE: if (n == 0) { cudaFree(d); LEAVE; }
  cudaFree(d);
  return true;
}

bool advanced(int n) {
  int *d;
  cudaMalloc(&d, 256);
  d += 4;
  if (n == 0)
    return false; // DECLINED: no longer points to the start
  cudaFree(d - 4);
  return true;
}

bool shadowed(int n, int *callers) {
  int *d;
  cudaMalloc(&d, 256);
  {
    int *d = callers;
    if (n == 0)
      return false; // DECLINED: hidden
    cudaMemset(d, 0, 64);
  }
  cudaFree(d);
  return true;
}

int read_through_alias(int n) {
  int *m;
  cudaMallocManaged(&m, 256);
  const int *view = m;
  if (n == 0)
    return view[1]; // DECLINED: no simple place
  cudaFree(m);
  return 0;
}

int under_pragma() {
  int *m, sum = 0;
  cudaMallocManaged(&m, 128);
  put<<<1, 32>>>(m);
  // Add them up.
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 32; ++i)
    sum += m[i]; // SAFE: (m); cudaDeviceSynchronize(); // Add them up. #pragma omp
  put<<<1, 32>>>(m);
#ifdef _OPENMP
#pragma omp simd
#endif
  for (int i = 0; i < 32; ++i)
    sum += m[i]; // SAFE: cudaDeviceSynchronize(); #ifdef _OPENMP
  put<<<1, 32>>>(m);
#pragma unroll 4
  for (int i = 0; i < 32; ++i)
    sum += m[i]; // SAFE: cudaDeviceSynchronize(); #pragma unroll
  put<<<1, 32>>>(m);
  PARALLEL
  for (int i = 0; i < 32; ++i)
    sum += m[i]; // SAFE: cudaDeviceSynchronize(); PARALLEL
  put<<<1, 32>>>(m); // This stays with the launch.
  /* This goes with

     the read. */
  sum += m[0]; // SAFE: launch. cudaDeviceSynchronize(); /* This
  cudaFree(m);
  return sum;
}

int governed_by_another_build(bool wanted) {
  int *m, sum = 0;
  cudaMallocManaged(&m, 128);
  put<<<1, 32>>>(m);
  if (wanted)
#ifdef TRACE
    sum = 1;
#else
    sum = m[0]; // DECLINED: an #if decides
#endif
  cudaFree(m);
  return sum;
}

static int *start(int *m) { put<<<1, 1>>>(m); return m; }
int started_in_the_same_statement() {
  int *m;
  cudaMallocManaged(&m, 128);
  const int first = *start(m); // DECLINED: same statement
  cudaFree(m);
  return first;
}

bool advance();
static int twice(int n) { return 2 * n; }
bool after_an_effect() { return advance() && done; } // DECLINED: first does something
bool after_none(int n) { return twice(n) && done; } // SAFE: cudaMemcpyFromSymbol(&done_value, done,

__constant__ float gain;
namespace filter { __constant__ float taps[4]; }
void by_string(float gain, const float *taps) {
  cudaMemcpyToSymbol("gain", &gain, sizeof gain); // SAFE: cudaMemcpyToSymbol(::gain,
  cudaMemcpyToSymbol("taps", taps, 16); // SAFE: cudaMemcpyToSymbol(::filter::taps,
  cudaMemcpy(filter::taps, taps, 16, cudaMemcpyHostToDevice); // SAFE: cudaMemcpyToSymbol(::filter::taps, taps, 16, 0,
}

struct Pool {
  void free(void *);
  void run() {
    void *p = malloc(4);
    cudaFree(p); // SAFE: ::free(p);
  }
};
