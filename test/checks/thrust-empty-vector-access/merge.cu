// RUN: %check-rule %s thrust-empty-vector-access

#include <thrust/device_vector.h>
#include <thrust/merge.h>

void join() {
  thrust::device_vector<int> a(6), b(4), whole(10), half(6), none;
  thrust::merge(a.begin(), a.end(), b.begin(), b.end(), whole.begin());
  thrust::merge(a.begin(), a.end(), b.begin(), b.end(), half.begin());
  // CHECK-MESSAGES: :[[@LINE-1]]:57: warning: 'half' has 6 elements here, where 10 are needed
  thrust::merge(a.begin(), a.end(), b.begin(), b.end(), none.begin());
  // CHECK-MESSAGES: :[[@LINE-1]]:57: warning: 'none' is empty
}
