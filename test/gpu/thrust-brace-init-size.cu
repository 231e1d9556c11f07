// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>

int main() {
  const int n = 5;
  thrust::device_vector<int> indices{n};
  thrust::sequence(indices.begin(), indices.end());
  std::printf("%zu sum to %d\n", indices.size(),
              thrust::reduce(indices.begin(), indices.end()));
}

// CHECK: 5 sum to 10
