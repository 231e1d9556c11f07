// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <vector>

__global__ void slowly(int *result, int value) {
  for (const long long start = clock64(); clock64() - start < 20000000;)
    ;
  result[threadIdx.x] = value;
}

int main() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  thrust::device_vector<int> device(32);
  std::vector<int> host(32);
  slowly<<<1, 32, 0, stream>>>(device.data().get(), 7);
  thrust::copy(thrust::cuda::par.on(stream), device.begin(), device.end(), host.begin());
  std::printf("last %d\n", host[31]);
  // CHECK: last 7
  cudaStreamDestroy(stream);
}
