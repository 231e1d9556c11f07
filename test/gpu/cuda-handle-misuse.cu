// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void number(int *v) { v[threadIdx.x] = threadIdx.x; }

void start(int *v) {
  cudaStream_t stream;
  cudaEvent_t done;
  cudaStreamCreate(&stream);
  cudaEventCreate(&done);
  number<<<1, 32, 0, stream>>>(v);
  cudaEventRecord(done, stream);
}

int main() {
  int *v;
  cudaMallocManaged(&v, 32 * sizeof(int));
  start(v);
  cudaDeviceSynchronize();
  std::printf("%d\n", v[31]);
  cudaFree(v);
}

// CHECK: 31
