// RUN: %check-rule %s thrust-raw-pointer-to-algorithm

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>

int sum(thrust::device_vector<int> &values) {
  auto negated = thrust::make_transform_iterator(values.data().get(), thrust::negate<int>());
  return thrust::reduce(negated, negated + 2) +
         // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: 'negated' points to device memory
         thrust::reduce(thrust::device, negated, negated + 2);
}
