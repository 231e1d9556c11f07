// What rows can state: an extent, a stream in a handle, a pointer in an integer.
// REQUIRES: cublas
// RUN: cuda-tidy %s --dump=memory -- | FileCheck %s

#include <cublas_v2.h>
#include <cuda.h>

float scale(float *host, cudaStream_t other) {
  const float two = 2;
  float *v;
  cublasHandle_t handle;
  cudaStream_t stream, apart;
  cudaMallocManaged(&v, 400);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cublasCreate(&handle);
  cublasSetStream(handle, stream);
  cublasSscal(handle, 10, &two, v, 3);
  // CHECK: :[[@LINE-1]]:{{.*}} transfer updates 112 bytes at [managed memory
  cudaStreamSynchronize(apart);
  float early = v[0];
  // CHECK: :[[@LINE-1]]:{{.*}} host reads {{.*}}], racing with line [[@LINE-4]]
  cudaStreamSynchronize(stream);
  return early + v[0];
  // CHECK: :[[@LINE-1]]:{{.*}} host reads {{.*}}]{{$}}
}

void driver(float *host) {
  CUdeviceptr d;
  cuMemAlloc(&d, 64);
  cuMemcpyDtoH(host, d + 16, 8);
  // CHECK: :[[@LINE-1]]:{{.*}} transfer reads 8 bytes at [device memory, alive, byte 16 of 64
  cuMemFree(d);
  cudaMemset((void *)d, 0, 4);
  // CHECK: :[[@LINE-1]]:{{.*}} transfer writes 4 bytes at [device memory, freed
}
