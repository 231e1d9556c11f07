// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void slowly(int *result, int value) {
  for (const long long start = clock64(); clock64() - start < 20000000;)
    ;
  *result = value;
}

int main() {
  int *managed, *pinned;
  cudaMallocManaged(&managed, sizeof(int));
  cudaMallocHost(&pinned, sizeof(int));
  *managed = *pinned = 0;
  slowly<<<1, 1>>>(managed, 1);
  std::printf("device %d\n", *managed);
  // CHECK: device 1

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  slowly<<<1, 1, 0, stream>>>(managed, 2);
  cudaMemcpyAsync(pinned, managed, sizeof(int), cudaMemcpyDefault, stream);
  std::printf("stream %d\n", *pinned);
  // CHECK: stream 2
  cudaStreamDestroy(stream);
  cudaFreeHost(pinned);
  cudaFree(managed);
}
