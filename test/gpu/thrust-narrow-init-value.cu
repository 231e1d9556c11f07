// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

template <typename T> T total(const thrust::device_vector<T> &v) {
  return thrust::reduce(v.begin(), v.end(), 0);
}

int main() {
  thrust::device_vector<float> halves(5, 0.5f);
  thrust::device_vector<long long> large(4, 1LL << 31);
  const float sum = thrust::reduce(halves.begin(), halves.end(), 0);
  std::printf("%.1f %lld\n", sum, total(large));
}

// CHECK: 2.5 8589934592
