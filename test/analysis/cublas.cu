// REQUIRES: cublas
// RUN: %verdicts %s

#include <cublas_v2.h>
#include <vector>

const float one = 1;

void scales(cublasHandle_t handle, std::vector<float> &x) {
  cublasSscal(handle, 9, &one, x.data(), 1); // FOUND: cublasSscal runs on the GPU
}

void multiplies(cublasHandle_t handle, const float *a, float *c) {
  float b[4] = {};
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, 2, b, 2, &one, c, 2); // FOUND: 'b' points to host memory
}

void strides(cublasHandle_t handle) {
  float *x;
  cudaMalloc(&x, 8 * sizeof(float));
  cudaMemset(x, 0, 8 * sizeof(float));
  cublasSscal(handle, 4, &one, x, 2);
  cublasSscal(handle, 8, &one, x, 2); // FOUND: goes past the end of 'x'
  cudaFree(x);
}

void ended(float *x) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasDestroy(handle);
  cublasSscal(handle, 4, &one, x, 1); // FOUND: cuda-handle-misuse
}

// A result goes to the host, and the call waits for it.
float length(cublasHandle_t handle) {
  float *x, result;
  cudaMallocManaged(&x, 8 * sizeof(float));
  x[0] = 1;
  cublasSnrm2(handle, 1, x, 1, &result);
  x[0] = result;
  cudaFree(x);
  return result;
}

void leading_dimension(cublasHandle_t handle, const float *a, const float *b, float *c) {
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, 2, 3, &one, a, 3, b, 3, &one, c, 4); // FOUND: '3' is less than the '4' rows
  cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 4, 2, 3, &one, a, 3, b, 3, &one, c, 4);
}

void sizes(cublasHandle_t handle, int m, int n, int k, cublasOperation_t op) {
  float *a, *b, *c;
  cudaMalloc(&a, m * k * sizeof(float));
  cudaMalloc(&b, k * n * sizeof(float));
  cudaMalloc(&c, m * n * sizeof(float));
  cudaMemset(a, 0, m * k * sizeof(float));
  cudaMemset(b, 0, k * n * sizeof(float));
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a, m, b, k, &one, c, m);
  // Matrices that are stored by rows.
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &one, c, n);
  cublasSgemm(handle, op, op, m, n, k, &one, a, k, b, n, &one, c, m);
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n + 1, k, &one, a, m,
              b, k, &one, // FOUND: goes past the end of 'b'
              c, m);      // FOUND: goes past the end of 'c'
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
}

void vectors(cublasHandle_t handle, const float *a, const float *x) {
  float *y;
  cudaMalloc(&y, 3 * sizeof(float));
  cublasSgemv(handle, CUBLAS_OP_T, 5, 3, &one, a, 5, x, 1, &one, y, 1);
  cublasSgemv(handle, CUBLAS_OP_N, 5, 3, &one, a, 5, x, 1, &one, y, 1); // FOUND: it needs 20 bytes, where there are 12
  cudaFree(y);
}

void pointer_mode(float *x) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  float *factor, result;
  cudaMalloc(&factor, sizeof(float));
  cudaMemset(factor, 0, sizeof(float));
  cublasSscal(handle, 4, factor, x, 1); // FOUND: pointer mode has cublasSscal use it on the host
  cublasSnrm2(handle, 4, x, 1, factor);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  cublasSscal(handle, 4, factor, x, 1);
  cublasSscal(handle, 4, &one, x, 1); // FOUND: use it on the GPU
  cublasSnrm2(handle, 4, x, 1, &result); // FOUND: use it on the GPU
  cudaFree(factor);
  cublasDestroy(handle);
}

void unknown_mode(cublasHandle_t handle, float *x) {
  float *factor;
  cudaMalloc(&factor, sizeof(float));
  cudaMemset(factor, 0, sizeof(float));
  cublasSscal(handle, 4, factor, x, 1);
  cublasSscal(handle, 4, &one, x, 1);
  cudaFree(factor);
}

void formats(cublasHandle_t handle, double *x, float *y, int *keys, int *other, bool single) {
  cublasSscal(handle, 4, &one, (float *)x, 1); // FOUND: takes its bits for float
  cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one,
               y, CUDA_R_16F, 2, // FOUND: takes its bits for half
               y, CUDA_R_32F, 2, &one, y, CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  cublasScopy(handle, 8, (float *)x, 1, y, 1);
  cublasScopy(handle, 4, (float *)keys, 1, (float *)other, 1);
  if (single)
    cublasSscal(handle, 4, &one, (float *)x, 1);
}

template <typename T> void either(cublasHandle_t handle, const T *factor, T *x) {
  if (sizeof(T) == sizeof(float))
    cublasSscal(handle, 4, (const float *)factor, (float *)x, 1);
  else
    cublasDscal(handle, 4, (const double *)factor, (double *)x, 1);
}
template void either(cublasHandle_t, const float *, float *);
template void either(cublasHandle_t, const double *, double *);

void uploads(float *on_host) {
  float values[4] = {};
  cublasSetVector(4, sizeof(float), on_host, 1, values, 1); // FOUND: takes it for device memory
}

void lost(float *x) {
  cublasHandle_t handle;
  cublasCreate(&handle); // UNSAFE: x, 1); cublasDestroy(handle); }
  cublasSscal(handle, 4, &one, x, 1);
}
