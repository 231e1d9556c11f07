// What a library may do follows from types and headers, and not from names.
// REQUIRES: cublas
// RUN: %verdicts %s --checks='-*,cuda-memory-leak,cuda-missing-sync,cuda-host-*'

#include <cublas_v2.h>
#include <cstdio>
#include <cuda.h>
#include <pthread.h>
#include <sys/time.h>
#include <unistd.h>

__global__ void touch(int *p) { p[threadIdx.x] = 1; }

void waits(pthread_t worker) {
  int *p, device;
  timeval now;
  size_t room, total;
  cudaMallocManaged(&p, 128);
  touch<<<1, 32>>>(p);
  gettimeofday(&now, nullptr);
  getpid();
  cudaGetDevice(&device);
  p[0] = 0; // FOUND: cuda-missing-sync
  cudaDeviceSynchronize();
  touch<<<1, 32>>>(p);
  pthread_join(worker, nullptr);
  p[0] = 0;
  cudaFree(p);
}

void used(cublasHandle_t handle, float *h) {
  float *copied, *summed, sum;
  cudaMalloc(&copied, 128); // FOUND: never freed
  cudaMalloc(&summed, 128); // FOUND: never freed
  cublasSetVector(32, 4, h, 1, copied, 1);
  cublasSasum(handle, 32, summed, 1, &sum);
}

void kept(cublasHandle_t handle, cudaTextureObject_t *texture) {
  float *workspace, *texels;
  cudaMalloc(&workspace, 128);
  cudaMalloc(&texels, 128);
  cublasSetWorkspace(handle, workspace, 128);
  cudaResourceDesc resource{};
  cudaTextureDesc sampling{};
  resource.res.linear.devPtr = texels;
  cudaCreateTextureObject(texture, &resource, &sampling, nullptr);
}

__device__ float *stash;
__global__ void keep(float *p) { stash = p; }

void kept_by_kernel() {
  float *d;
  cudaMalloc(&d, 128);
  keep<<<1, 1>>>(d);
}

void kept_by_file(FILE *log) {
  char *buffer;
  cudaMallocHost(&buffer, 4096);
  setvbuf(log, buffer, _IOFBF, 4096);
}

void structs_as_data(cublasHandle_t handle, cuComplex factor) {
  cuComplex *d;
  cudaMalloc(&d, 64); // FOUND: never freed
  cublasCscal(handle, 8, &factor, d, 1);
}

float between_strides(float factor) {
  float *v;
  cublasHandle_t handle;
  cudaMallocHost(&v, 256);
  cublasCreate(&handle);
  cublasSscal(handle, 32, &factor, v, 2);
  const float skipped = v[1];
  cudaFreeHost(v);
  return skipped;
}

void driver(char *mirror) {
  int host[32];
  cuMemHostRegister(host, sizeof host, 0);
  touch<<<1, 32>>>(host);
  CUdeviceptr d;
  cuMemAlloc(&d, 64);
  const long long shift = (long long)mirror - (long long)d;
  *(char *)(d + shift) = 0;
}
