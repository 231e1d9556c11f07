// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>

using Ints = thrust::device_vector<int>;

__device__ int total(const Ints &values) {
  int sum = 0;
  for (size_t i = 0; i < values.size(); ++i)
    sum += values[i];
  return sum;
}

__global__ void difference(const Ints &left, const Ints &right, Ints *result) {
  (*result)[0] = total(left) - total(right);
}

__global__ void twice(Ints values) { values[0] = 2 * total(values); }

void compare(const Ints &left, const Ints &right, Ints *result) {
  difference<<<1, 1>>>(left, right, result);
}

int main() {
  Ints left(4, 5), right(3, 2), result(1);
  compare(left, right, &result);
  twice<<<1, 1>>>(result);
  std::printf("%d\n", int(result[0]));
  // CHECK: 28
}
