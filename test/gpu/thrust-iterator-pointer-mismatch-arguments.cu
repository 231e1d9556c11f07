// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

__global__ void add(int *values, int amount) { values[threadIdx.x] += amount; }

int main() {
  thrust::device_vector<int> v(4, 1);
  add<<<1, 4>>>(v.data(), 1);
  add<<<1, 2>>>(v.begin() + 2, 10);
  int *raw = (int *)v.data();
  thrust::device_ptr<int> wrapped = raw;
  std::printf("sum %d\n", thrust::reduce(wrapped, wrapped + 4));
}

// CHECK: sum 28
