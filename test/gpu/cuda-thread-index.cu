// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void sumForProduct(int *v) {
  const int i = blockIdx.x + blockDim.x + threadIdx.x;
  atomicOr(&v[i], 1);
}

__global__ void gridForBlock(int *v) {
  const int i = blockIdx.x * gridDim.x + threadIdx.x;
  atomicOr(&v[i], 2);
}

__global__ void mixedAxes(int *v) {
  const int y = blockIdx.y * blockDim.x + threadIdx.y;
  atomicOr(&v[y * 4 + threadIdx.x], 4);
}

int main() {
  int *v;
  cudaMallocManaged(&v, 256 * sizeof(int));
  cudaMemset(v, 0, 256 * sizeof(int));
  sumForProduct<<<4, 64>>>(v);
  gridForBlock<<<4, 64>>>(v);
  mixedAxes<<<dim3(1, 4), dim3(4, 16)>>>(v);
  cudaDeviceSynchronize();
  int reachedByAll = 0;
  for (int i = 0; i < 256; ++i)
    reachedByAll += v[i] == 7;
  std::printf("%d\n", reachedByAll);
  cudaFree(v);
}

// CHECK: 256
