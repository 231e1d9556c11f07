// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>
#include <vector>

struct Lookup {
  thrust::device_vector<int> table;
  explicit Lookup(const thrust::device_vector<int> &values) : table(values) {}
  __device__ int operator()(int key) const { return table[key % table.size()]; }
};

struct Add {
  std::vector<int> terms;
  __device__ int operator()(int value) const { return value + terms[1]; }
};

int main() {
  thrust::device_vector<int> table(3), keys(5);
  thrust::sequence(table.begin(), table.end(), 10);
  thrust::sequence(keys.begin(), keys.end());
  thrust::transform(keys.begin(), keys.end(), keys.begin(), Lookup(table));
  std::vector<int> terms{100, 200};
  thrust::transform(keys.begin(), keys.end(), keys.begin(), Add{terms});
  std::printf("%d %d\n", int(keys[2]), int(keys[4]));
  // CHECK: 212 211
}
