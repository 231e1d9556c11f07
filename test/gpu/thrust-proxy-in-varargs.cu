// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>

int main() {
  thrust::device_vector<float> prices(2, 2.5f);
  thrust::device_vector<int> counts(2, 7);
  std::printf("price %.2f\n", prices[1]);
  std::printf("count %d\n", counts.data() + 1);
}

// CHECK: price 2.50
// CHECK: count 7
