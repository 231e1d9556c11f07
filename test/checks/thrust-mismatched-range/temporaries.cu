// RUN: %check-rule %s thrust-mismatched-range

#include <thrust/device_vector.h>
#include <thrust/reduce.h>

thrust::device_vector<int> byValue();
thrust::device_vector<int> &byReference();

int sum() {
  return thrust::reduce(byValue().begin(), byValue().end()) +
         // CHECK-MESSAGES: :[[@LINE-1]]:44: warning: a position in 'byValue()' is paired with one in 'byValue()', which is another container
         thrust::reduce(byReference().begin(), byReference().end());
}
