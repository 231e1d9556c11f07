// REQUIRES: cublas
// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-library-argument. Model-labelled.

#include <algorithm>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <vector>

template <class T> struct Buffer {
  explicit Buffer(size_t n) { cudaMalloc(&p, n * sizeof(T)); }
  Buffer(const Buffer &) = delete;
  ~Buffer() { cudaFree(p); }
  T *p;
};
const float one = 1, zero = 0;

namespace RowMajorBySwap {
void run(cublasHandle_t h) {
  const int m = 64, n = 48, k = 16;
  Buffer<float> a(m * k), b(n * k), c(m * n);
  cublasSgemm(h, CUBLAS_OP_T, CUBLAS_OP_N, n, m, k, &one, b.p, k, a.p, k, &zero, c.p, n);
}
}

namespace TrailingSubmatrix {
void run(cublasHandle_t h) {
  const int n = 96, nb = 32;
  Buffer<float> a(n * n);
  const float minus = -1;
  for (int j = 0; j + nb < n; j += nb)
    cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, n - j - nb, n - j - nb, nb, &minus, a.p + j * n + j + nb, n,
                a.p + (j + nb) * n + j, n, &one, a.p + (j + nb) * (n + 1), n);
}
}

namespace DiagonalAndReversed {
void run(cublasHandle_t h) {
  const int n = 50;
  Buffer<float> a(n * n), d(n), scalar(1);
  cublasScopy(h, n, a.p, n + 1, d.p, -1);
  cublasSaxpy(h, n, &one, scalar.p, 0, a.p, n + 1);
}
}

namespace ScopedPointerMode {
struct OnDevice {
  explicit OnDevice(cublasHandle_t h) : h(h) {
    cublasGetPointerMode(h, &before);
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  }
  ~OnDevice() { cublasSetPointerMode(h, before); }
  cublasHandle_t h;
  cublasPointerMode_t before;
};
void run(float *x, int n) {
  cublasHandle_t h;
  cublasCreate(&h);
  Buffer<float> norm(1);
  {
    OnDevice scope(h);
    cublasSnrm2(h, n, x, 1, norm.p);
    cublasSscal(h, n, norm.p, x, 1);
  }
  const float half = 0.5f;
  cublasSscal(h, n, &half, x, 1);
  cublasDestroy(h);
}
}

namespace ComplexAsPairsOfReals {
void run(cublasHandle_t h, int n) {
  Buffer<cuComplex> z(n);
  const float minus = -1;
  cublasSscal(h, n, &minus, reinterpret_cast<float *>(z.p) + 1, 2);
}
}

namespace CopyAsRawBits {
// A copy does no arithmetic, so a complex float moves as one double.
void run(cublasHandle_t h, int n) {
  Buffer<cuComplex> from(2 * n), to(n);
  cublasDcopy(h, n, reinterpret_cast<double *>(from.p), 2, reinterpret_cast<double *>(to.p), 1);
}
}

namespace FloatWorkspaceHoldsHalves {
__global__ void toHalf(const float *in, __half *out) { out[blockIdx.x * 64 + threadIdx.x] = in[blockIdx.x * 64 + threadIdx.x]; }
void run(cublasHandle_t h, const float *a, const __half *b, float *c) {
  float *workspace;
  cudaMalloc(&workspace, 64 * 64 * sizeof(float));
  toHalf<<<64, 64>>>(a, reinterpret_cast<__half *>(workspace));
  cublasGemmEx(h, CUBLAS_OP_N, CUBLAS_OP_N, 64, 64, 64, &one, reinterpret_cast<__half *>(workspace), CUDA_R_16F, 64, b,
               CUDA_R_16F, 64, &zero, c, CUDA_R_32F, 64, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  cudaFree(workspace);
}
}

namespace BroadcastAndInterleavedBatches {
void run(cublasHandle_t h) {
  const int heads = 4, d = 16, t = 32;
  Buffer<float> qkv(t * 3 * heads * d), w(d * d), out(t * heads * d);
  cublasSgemmStridedBatched(h, CUBLAS_OP_N, CUBLAS_OP_N, d, t, d, &one, w.p, d, 0, qkv.p + 2 * heads * d, 3 * heads * d, d,
                            &zero, out.p, heads * d, d, heads);
}
}

namespace InPlaceRealTransform {
void run() {
  const int rows = 64, columns = 100;
  Buffer<float> v(rows * 2 * (columns / 2 + 1));
  cufftHandle plan;
  cufftPlan2d(&plan, rows, columns, CUFFT_R2C);
  cufftExecR2C(plan, v.p, reinterpret_cast<cufftComplex *>(v.p));
  cufftDestroy(plan);
}
}

namespace OneVariableTwoPlans {
void run() {
  Buffer<cufftComplex> fine(1024), coarse(129);
  Buffer<float> real(256);
  cufftHandle plan;
  cufftPlan1d(&plan, 1024, CUFFT_C2C, 1);
  cufftExecC2C(plan, fine.p, fine.p, CUFFT_FORWARD);
  cufftDestroy(plan);
  cufftCreate(&plan);
  size_t work;
  cufftMakePlan1d(plan, 256, CUFFT_C2R, 1, &work);
  cufftExecC2R(plan, coarse.p, real.p);
  cufftDestroy(plan);
}
}

namespace RegisteredVector {
void run(curandGenerator_t g, void *storage, size_t bytes, int *out, int n) {
  std::vector<int> host(n, 1);
  cudaHostRegister(host.data(), n * sizeof(int), cudaHostRegisterMapped);
  int *mapped;
  cudaHostGetDevicePointer(&mapped, host.data(), 0);
  cub::DeviceScan::InclusiveSum(storage, bytes, mapped, out, n);
  cudaDeviceSynchronize();
  cudaHostUnregister(host.data());
}
}

namespace EvenCountForNormals {
void run(curandGenerator_t g, int n) {
  Buffer<float> v(n + (n & 1));
  curandGenerateNormal(g, v.p, (n + 1) / 2 * 2, 0, 1);
  Buffer<unsigned char> bytes((n + 3) & ~3);
  curandGenerate(g, reinterpret_cast<unsigned *>(bytes.p), (n + 3) / 4);
}
}

namespace OutputsShorterThanTheCount {
void run(void *storage, size_t bytes, const float *samples, const int *ids, const char *oneFlag) {
  Buffer<int> bins(16), picked(1), count(1), starts(11);
  Buffer<float> sums(10);
  cub::DeviceHistogram::HistogramEven(storage, bytes, samples, bins.p, 17, 0.f, 1.f, 100000);
  cub::DeviceSelect::Flagged(storage, bytes, ids, oneFlag, picked.p, count.p, 100000);
  cudaMemset(starts.p, 0, 11 * sizeof(int));
  cub::DeviceSegmentedReduce::Sum(storage, bytes, samples, sums.p, 10, starts.p, starts.p + 1);
}
}

namespace EmptyInnerDimension {
// With k = 0 the call only scales C, and reads neither factor.
void run(cublasHandle_t h) {
  Buffer<float> c(64 * 64), dummy(1);
  const float half = 0.5f;
  cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, 64, 64, 0, &zero, dummy.p, 64, dummy.p, 1, &half, c.p, 64);
}
}

namespace DispatchOnElementSize {
template <class T> void scale(cublasHandle_t h, T *x, int n, T by) {
  if (sizeof(T) == 8)
    cublasDscal(h, n, reinterpret_cast<double *>(&by), reinterpret_cast<double *>(x), 1);
  else
    cublasSscal(h, n, reinterpret_cast<float *>(&by), reinterpret_cast<float *>(x), 1);
}
void run(cublasHandle_t h, int n) {
  Buffer<float> x(n);
  Buffer<double> y(n);
  scale(h, x.p, n, 2.f);
  scale(h, y.p, n, 2.0);
}
}
