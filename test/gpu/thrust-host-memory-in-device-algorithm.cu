// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>
#include <vector>

int main() {
  thrust::device_vector<int> device(2, 3);
  std::vector<int> copied(2), negated(2);
  thrust::copy(thrust::device, device.begin(), device.end(), copied.begin());
  thrust::transform(device.begin(), device.end(), negated.begin(), thrust::negate<int>());
  const int sum = thrust::reduce(thrust::device, copied.begin(), copied.end());
  std::printf("%d %d %d\n", copied[1], negated[1], sum);
  // CHECK: 3 -3 6
}
