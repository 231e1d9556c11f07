// What a library may do follows from types and headers, and not from names.
// REQUIRES: cublas
// RUN: %verdicts %s --checks='-*,cuda-memory-leak,cuda-missing-sync'

#include <cublas_v2.h>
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
