// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void slowly(int *result, int value) {
  for (const long long start = clock64(); clock64() - start < 20000000;)
    ;
  result[threadIdx.x] = value;
}

static bool run(cudaStream_t stream, bool early) {
  int *scratch;
  cudaMallocAsync(&scratch, 32 * sizeof(int), stream);
  slowly<<<1, 32, 0, stream>>>(scratch, 1);
  if (early)
    return false;
  cudaFreeAsync(scratch, stream);
  return true;
}

int main(int count, char **) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  run(stream, count > 0);
  std::printf("%s\n", cudaGetErrorName(cudaStreamSynchronize(stream)));
  // CHECK: cudaSuccess
  cudaMemPool_t pool;
  unsigned long long used = 1;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
  std::printf("in use %llu\n", used);
  // CHECK: in use 0
  cudaStreamDestroy(stream);
}
