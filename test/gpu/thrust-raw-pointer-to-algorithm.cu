// RUN: %check-on-gpu %s

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>

int main() {
  const int start[] = {4, 9, 2};
  thrust::device_vector<int> values(start, start + 3);
  int *raw = thrust::raw_pointer_cast(values.data());
  std::printf("peak at %td\n", thrust::max_element(raw, raw + 3) - raw);
  // CHECK: peak at 1
  std::sort(raw, raw + 3);
  int back[3];
  thrust::copy(raw, raw + 3, back);
  std::printf("sorted %d %d, sum %d\n", back[0], back[2], std::accumulate(raw, raw + 3, 0));
  // CHECK: sorted 2 9, sum 15
}
