// RUN: %verdicts %s --checks=-*,cuda-out-of-bounds,cuda-grid-coverage,cuda-thread-index,cuda-data-race
// Faults whose plain fix would do harm, and some that are less plain to see.

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

namespace BufferSizedByGrid {
__global__ void part(float *v, float *p, int n) {
  int i = INDEX;
  if (i < n)
    v[i] = 1;
  if (!threadIdx.x)
    p[blockIdx.x] = 0;
}
void s6(float *v, int n) {
  float *p;
  cudaMalloc(&p, n / 256 * 4);
  part<<<n / 256, 256>>>(v, p, n); // UNSAFE: (n + 256 - 1) / 256
  cudaFree(p);
}
}

namespace HostDeviceAtomic {
__host__ __device__ void add(float *o, float x) {
  *o += x; // DECLINED: atomicAdd cannot
}
__global__ void viaHD(const float *in, float *out) {
  add(out, in[INDEX]);
}
void r(float *a, float *b) {
  float x = 0;
  add(&x, 1);
  viaHD<<<4, 64>>>(a, b);
}
}

namespace NestedQuotient {
__global__ void f1(float *v, int n) {
  int i = INDEX;
  if (i < n)
    v[i] = 1;
}
void s3(float *v, int n) {
  f1<<<n / 2 / 128, 256>>>(v, n); // UNSAFE: (n / 2 + 128 - 1) / 128
}
}

namespace OtherLaunch {
__global__ void two(int *v, int n) {
  int i = INDEX;
  if (i <= n) // UNSAFE: i < n
    v[i] = 0;
}
void t1(int n) {
  int *p;
  cudaMalloc(&p, n * 4);
  two<<<(n + 63) / 64, 64>>>(p, n);
  cudaFree(p);
}
void t2(int n) {
  int *p;
  cudaMalloc(&p, (n + 1) * 4);
  two<<<(n + 64) / 64, 64>>>(p, n);
  cudaFree(p);
}
}

namespace ReplacesMacro {
#ifdef KAHAN
#define ADD(place, x) kahan(place, x)
#else
#define ADD(place, x) place += x
#endif
__global__ void inMacro(const float *in, float *out) {
  ADD(*out, in[INDEX]); // DECLINED: a macro
}
void run(float *in, float *out) {
  inMacro<<<4, 64>>>(in, out);
}
}

namespace SumZeroedInKernel {
__global__ void zeroed(const float *in, float *o) {
  *o = 0;
  *o += in[INDEX]; // UNSAFE: atomicAdd(o, in[INDEX])
}
void r(float *a, float *b) {
  zeroed<<<4, 64>>>(a, b);
}
}

namespace ForgottenAxis {
__global__ void forgottenAxis(float *out, int width) {
  out[blockIdx.y * width + INDEX] = threadIdx.y; // FOUND: store different values
}
void run(float *out, int n) {
  forgottenAxis<<<dim3(4, 4), dim3(8, 8)>>>(out, n);
}
}

namespace RacyMaximum {
__global__ void m1(const float *in, float *out, int n) {
  int i = INDEX;
  if (i < n && in[i] > *out)
    *out = in[i]; // FOUND: store different values
}
void r(float *v, float *o, int n) {
  m1<<<(n + 63) / 64, 64>>>(v, o, n);
}
}

namespace SumInReturn {
__device__ int row() {
  return threadIdx.y + blockDim.y + blockIdx.y; // SAFE: blockDim.y * blockIdx.y
}
__global__ void inHelper(float *v) {
  v[row()] = 0;
}
}
