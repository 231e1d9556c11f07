// REQUIRES: cublas
// RUN: %verdicts %s

#include <cufft.h>

void batch(int n) {
  cufftComplex *data;
  cudaMalloc(&data, n * sizeof(cufftComplex));
  cudaMemset(data, 0, n * sizeof(cufftComplex));
  cufftHandle one, two;
  cufftPlan1d(&one, n, CUFFT_C2C, 1);
  cufftPlan1d(&two, n, CUFFT_C2C, 2);
  cufftExecC2C(one, data, data, CUFFT_FORWARD);
  cufftExecC2C(two, data, // FOUND: goes past the end of 'data'
               data, CUFFT_FORWARD); // FOUND: goes past the end of 'data'
  cufftDestroy(one);
  cufftDestroy(two);
  cudaFree(data);
}

// The spectrum of a real signal has one element more than half.
void spectrum(cufftReal *signal) {
  cufftComplex *fits, *tight;
  cudaMalloc(&fits, 4 * 9 * sizeof(cufftComplex));
  cudaMalloc(&tight, 4 * 8 * sizeof(cufftComplex));
  cufftHandle plan;
  cufftPlan2d(&plan, 4, 16, CUFFT_R2C);
  cufftExecR2C(plan, signal, fits);
  cufftExecR2C(plan, signal, tight); // FOUND: it needs 288 bytes, where there are 256
  cufftDestroy(plan);
  cufftExecR2C(plan, signal, fits); // FOUND: 'plan' is used after it was destroyed
  cudaFree(fits);
  cudaFree(tight);
}

void precision(cufftHandle plan, double2 *data, float *real) {
  cufftExecR2C(plan, real, (cufftComplex *)real);
  cufftExecR2C(plan, real, (cufftComplex *)data); // FOUND: takes its bits for float
}

void lost(cufftComplex *data) {
  cufftHandle plan;
  cufftPlan1d(&plan, 64, CUFFT_C2C, 1); // UNSAFE: cufftDestroy(plan); }
  cufftExecC2C(plan, data, data, CUFFT_FORWARD);
}

cufftHandle kept(int n) {
  cufftHandle plan;
  cufftPlan1d(&plan, n, CUFFT_C2C, 1);
  return plan;
}

float unfinished(cufftComplex *in) {
  cufftComplex *out;
  cudaMallocManaged(&out, 64 * sizeof(cufftComplex));
  cufftHandle plan;
  cufftPlan1d(&plan, 64, CUFFT_C2C, 1);
  cufftExecC2C(plan, in, out, CUFFT_FORWARD);
  const float first = out[0].x; // FOUND: cuda-missing-sync
  cufftDestroy(plan);
  cudaFree(out);
  return first;
}
