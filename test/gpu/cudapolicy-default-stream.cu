// RUN: %check-on-gpu %s --checks=cudapolicy-default-stream

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

__global__ void number(int *v) { v[threadIdx.x] = threadIdx.x; }

int main() {
  thrust::device_vector<int> v(100);
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  number<<<1, 100, 0, stream>>>(thrust::raw_pointer_cast(v.data()));
  std::printf("%d\n", thrust::reduce(v.begin(), v.end()));
  cudaStreamDestroy(stream);
}

// CHECK: 4950
