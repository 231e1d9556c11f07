// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <vector>

int main() {
  thrust::device_vector<thrust::device_vector<int>> rows(3);
  rows[1].resize(4, 5);
  std::printf("%d\n", thrust::reduce(rows[1].begin(), rows[1].end()));
  // CHECK: 20

  thrust::device_vector<std::vector<float>> samples(2);
  samples[1].push_back(1.5f);
  std::printf("%zu\n", samples[1].size());
  // CHECK-NEXT: 1
}
