// RUN: %check-rule %s thrust-overlapping-ranges

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/transform.h>

using Ints = thrust::device_vector<int>;
struct Odd {
  __host__ __device__ bool operator()(int x) const { return x % 2; }
};

void reports(Ints &v, Ints &map, int *raw, int n) {
  thrust::copy_if(v.begin(), v.end(), v.begin(), Odd());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: thrust::copy_if writes to a part of 'v' that it also reads
  thrust::gather(map.begin(), map.end(), v.begin(), v.begin());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: thrust::gather writes to a part of 'v'
  auto first = v.begin();
  thrust::scatter(first, first + n, map.begin(), first);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: thrust::scatter writes to a part of 'v'
  thrust::reverse_copy(thrust::device, raw, raw + n, raw);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: thrust::reverse_copy writes to a part of 'raw'
  thrust::copy(v.begin() + 1, v.end(), v.begin());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: thrust::copy writes to a part of 'v'
  thrust::copy(v.rbegin(), v.rend(), v.begin());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: thrust::copy writes to a part of 'v'
  Ints ten(10);
  thrust::copy(ten.begin(), ten.end() - 3, ten.begin() + 3);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: thrust::copy writes to a part of 'ten'
}

void keep_odd(const Ints &from, Ints &to) {
  thrust::copy_if(from.begin(), from.end(), to.begin(), Odd());
}

void through_helper(Ints &a, Ints &b) {
  keep_odd(a, b);
  keep_odd(a, a);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: thrust::copy_if writes to a part of 'a'
}

void silent(Ints &v, int *raw, int n) {
  thrust::transform(v.begin(), v.end(), v.begin(), Odd());
  thrust::inclusive_scan(v.begin(), v.end(), v.begin());
  thrust::copy_if(v.begin(), v.begin() + n, v.begin() + n, Odd());
  Ints ten(10);
  thrust::copy(ten.begin() + 5, ten.end(), ten.begin());
  int *from = raw;
  raw += n;
  thrust::reverse_copy(thrust::device, from, from + n, raw);
}
