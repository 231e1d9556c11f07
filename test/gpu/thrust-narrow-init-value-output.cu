// RUN: %check-on-gpu %s

#include <cstdint>
#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

int main() {
  thrust::device_vector<uint8_t> bytes(3, 200);
  thrust::device_vector<int> counts(3, 2000000000), small(3);
  thrust::device_vector<int64_t> starts(3);
  thrust::exclusive_scan(bytes.begin(), bytes.end(), small.begin());
  thrust::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  const int total = thrust::reduce(bytes.begin(), bytes.end());
  const int last = small[2];
  const long long start = starts[2];
  std::printf("%d %d %lld\n", total, last, start);
}

// CHECK: 600 400 4000000000
