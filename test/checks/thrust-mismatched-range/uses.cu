// RUN: %check-rule %s thrust-mismatched-range

#include <thrust/device_vector.h>
#include <thrust/find.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/remove.h>
#include <thrust/sort.h>

using Ints = thrust::device_vector<int>;
struct Table {
  Ints keys, values;
};

void reports(Ints &a, Ints &b, Table &t, Table &u) {
  thrust::sort(a.begin(), b.end());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: a position in 'a' is paired with one in 'b', which is another container, so thrust::sort
  thrust::sort_by_key(t.keys.begin(), t.values.end(), t.values.begin());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: a position in 't.keys' is paired with one in 't.values'
  thrust::sort(t.keys.begin() + 1, u.keys.end());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: a position in 't.keys' is paired with one in 'u.keys'
  thrust::host_vector<int> copy(a.begin(), b.end());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: a position in 'a' is paired with one in 'b'
  auto kept = thrust::remove(a.begin(), a.end(), 0);
  a.erase(kept, b.end());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: a position in 'a' is paired with one in 'b'
  if (thrust::find(a.begin(), a.end(), 1) == b.end())
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: a position in 'a' is paired with one in 'b'
    return;
  for (auto it = a.begin(); it != b.end(); ++it)
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: a position in 'a' is paired with one in 'b'
    *it = 0;
}

template <typename It> void order(It first, It last) {
  thrust::sort(first, last);
}

void through_helper(Ints &a, Ints &b) {
  order(a.begin(), a.end());
  order(a.begin(), b.end());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: a position in 'a' is paired with one in 'b'
}

void silent(Ints &a, Ints &b, Ints &c, Ints &d, bool flip) {
  Ints &alias = a;
  thrust::sort(alias.begin(), a.end());
  Ints &either = flip ? a : b;
  thrust::sort(either.begin(), a.end());
  thrust::copy(a.begin(), a.end(), b.begin());
  a.insert(a.end(), b.begin(), b.end());
  auto last = a.end();
  last = b.end();
  thrust::sort(b.begin(), last);
  auto first = c.begin();
  c.swap(d);
  thrust::sort(first, d.end());
}
