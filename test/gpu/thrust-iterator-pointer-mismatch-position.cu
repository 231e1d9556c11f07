// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/sequence.h>

int main() {
  thrust::device_vector<int> heights(6);
  thrust::sequence(heights.begin(), heights.end());
  heights[3] = 50;
  thrust::device_ptr<int> first = heights.data();
  thrust::device_vector<int>::iterator top =
      thrust::max_element(first, first + 6);
  std::printf("top at %d\n", int(top - first));
  auto low = thrust::min_element(heights.begin() + 1, heights.end());
  std::printf("low at %d\n", int(low - first));
}

// CHECK: top at 3
// CHECK: low at 1
