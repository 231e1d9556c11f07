// RUN: %verdicts %s

#include <thrust/device_vector.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

struct Pool {
  using value_type = char;
  char *allocate(std::ptrdiff_t);
  void deallocate(char *, size_t);
};

void with_allocator(Pool &pool, cudaStream_t s, int *unknown) {
  int host[4] = {};
  thrust::sort(thrust::cuda::par(pool).on(s), host, host + 4); // UNSAFE: thrust::sort(thrust::host, host
  thrust::sort(thrust::cuda::par(pool), unknown, unknown + 4);
  thrust::sort(thrust::host(pool), host, host + 4);
}

int returns_early() {
  int *m;
  cudaMallocManaged(&m, 128);
  thrust::transform(thrust::cuda::par_nosync, m, m + 32, m, thrust::negate<int>());
  const int first = m[0]; // SAFE: cudaDeviceSynchronize(); const int first
  cudaFree(m);
  return first;
}
