// RUN: %check-rule %s thrust-brace-init-size

#include <thrust/device_vector.h>
#include <thrust/sequence.h>

using Ints = thrust::device_vector<int>;
__global__ void fill(int *values, int n);

void reports(const Ints &from, int n) {
  Ints copied{n};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: braces make 'n' an element of 'copied', which has only one element
  // CHECK-FIXES: Ints copied(n);
  thrust::copy(from.begin(), from.end(), copied.begin());
  Ints counted = {100};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: braces make '100' an element of 'counted'
  // CHECK-FIXES: Ints counted(100);
  thrust::sequence(counted.begin(), counted.end());
  Ints launched{n, 0};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} which has only two elements
  // CHECK-FIXES: Ints launched(n, 0);
  fill<<<1, n>>>(thrust::raw_pointer_cast(launched.data()), n);
}

struct Buffer {
  explicit Buffer(int n) : slots{n} {}
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: braces make 'n' an element of 'slots'
  // CHECK-FIXES: explicit Buffer(int n) : slots(n) {}
  int at(int i) const { return slots[i]; }
  Ints slots;
};

int silent(int n) {
  Ints counter{0};
  fill<<<1, 1>>>(thrust::raw_pointer_cast(counter.data()), 1);
  Ints single{n};
  Ints list{n};
  list.push_back(2);
  Ints pair{n, 7};
  return single[0] + list[1] + pair[1];
}
