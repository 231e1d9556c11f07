// A CUDA runtime that works on the CPU.

#pragma once

#include <cstdlib>
#include <cstring>

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorCudartUnloading
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

extern "C" {
cudaError_t cudaMalloc(void **Pointer, size_t Bytes);
cudaError_t cudaFree(void *Pointer);
cudaError_t cudaMemcpy(void *To, const void *From, size_t Bytes,
                       cudaMemcpyKind);
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceReset();
const char *cudaGetErrorName(cudaError_t);
const char *cudaGetErrorString(cudaError_t);
}
