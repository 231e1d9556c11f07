// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

static int total(thrust::device_vector<int> values) {
  return thrust::reduce(values.begin(), values.end());
}

int main() {
  thrust::device_vector<int> values(6, 7);
  std::printf("total %d\n", total(values));
}

// CHECK: total 42
