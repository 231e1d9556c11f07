// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void fill_late(int *values) {
  for (const long long start = clock64(); clock64() - start < 100000000;)
    ;
  values[threadIdx.x] = threadIdx.x + 1;
}

int last_of(int *given) {
  fill_late<<<1, 8>>>(given);
  return given[7];
}

int main() {
  int *pinned;
  cudaMallocHost(&pinned, 8 * sizeof(int));
  int (*volatile call)(int *) = last_of;
  std::printf("%d\n", call(pinned));
  // CHECK: 8
  cudaFreeHost(pinned);
}
