// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void fill_late(int *values) {
  for (const long long start = clock64(); clock64() - start < 100000000;)
    ;
  values[threadIdx.x] = threadIdx.x + 1;
}

int main(int argc, char **) {
  const int n = 8 * argc;
  int *d, *pinned;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMalloc(&d, n * sizeof(int));
  cudaMallocHost(&pinned, n * sizeof(int));
  fill_late<<<1, n, 0, stream>>>(d);
  cudaMemcpyAsync(pinned, d, n * sizeof(int), cudaMemcpyDeviceToHost, stream);
  const int middle = pinned[n / 3];
  const int first = pinned[0];
  std::printf("%d %d\n", middle, first);
  // CHECK: 3 1
  cudaStreamDestroy(stream);
  cudaFreeHost(pinned);
  cudaFree(d);
}
