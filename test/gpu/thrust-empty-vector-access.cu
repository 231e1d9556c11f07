// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

__global__ void number(int *out, int n) {
  const int i = threadIdx.x;
  if (i < n)
    out[i] = 10 * i;
}

int main() {
  thrust::host_vector<int> late;
  const int n = 3;
  thrust::device_vector<int> numbers;
  int *raw = thrust::raw_pointer_cast(&numbers[0]);
  number<< <1, 32 >> >(raw, n);

  thrust::host_vector<int> back;
  back.reserve(numbers.size());
  thrust::copy(numbers.begin(), numbers.end(), back.begin());
  for (int i = 0; i < n; ++i)
    late[i] = back[i] + 1;
  std::printf("%zu %d %zu %d\n", back.size(), back[2], late.size(), late[2]);
  // CHECK: 3 20 3 21
}
