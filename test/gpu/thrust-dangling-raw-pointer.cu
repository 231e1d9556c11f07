// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

__global__ void add(int *to, const int *from) { to[threadIdx.x] += *from; }

static thrust::device_vector<int> one(int value) { return thrust::device_vector<int>(1, value); }

int main() {
  thrust::device_vector<int> cells(2, 1);
  int *raw = thrust::raw_pointer_cast(cells.data());
  cells.resize(64);
  const int *step = thrust::raw_pointer_cast(one(2).data());
  add<<<1, 64>>>(raw, step);
  std::printf("%d\n", thrust::reduce(cells.begin(), cells.end()));
  // CHECK: 130
}
