#include "cuda_runtime_api.h"

static cudaError_t Last = cudaSuccess;

cudaError_t cudaMalloc(void **Pointer, size_t Bytes) {
  *Pointer = std::malloc(Bytes);
  return cudaSuccess;
}
cudaError_t cudaFree(void *Pointer) {
  std::free(Pointer);
  return cudaSuccess;
}
cudaError_t cudaMemcpy(void *To, const void *From, size_t Bytes,
                       cudaMemcpyKind) {
  if (!To)
    return Last = cudaErrorInvalidValue;
  std::memcpy(To, From, Bytes);
  return cudaSuccess;
}
cudaError_t cudaGetLastError() {
  const cudaError_t Error = Last;
  Last = cudaSuccess;
  return Error;
}
cudaError_t cudaPeekAtLastError() { return Last; }
cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
cudaError_t cudaDeviceReset() { return Last = cudaSuccess; }
const char *cudaGetErrorName(cudaError_t) { return "cudaErrorInvalidValue"; }
const char *cudaGetErrorString(cudaError_t) { return "invalid argument"; }
