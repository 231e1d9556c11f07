// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>

int main() {
  thrust::device_vector<int> keys(8);
  thrust::device_vector<int> wanted(2, 5);
  thrust::device_vector<int> places;
  thrust::sequence(keys.begin(), keys.end());
  thrust::lower_bound(keys.begin(), keys.end(), wanted.begin(), wanted.end(), places.begin());
  const int last = places[1];
  std::printf("%zu %d\n", places.size(), last);
}

// CHECK: 2 5
