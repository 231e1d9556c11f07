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
