// RUN: %check-rule %s thrust-device-vector-copy

#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

using Ints = thrust::device_vector<int>;
__global__ void look(const int *values);
__global__ void change(int *values);

int total(Ints);
// CHECK-FIXES: int total(const Ints &);
int total(Ints v) { return thrust::reduce(v.begin(), v.end()); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v' is only read, but each call of 'total'
// CHECK-FIXES: int total(const Ints &v)

static long place_of_top(Ints v) {
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v' is only read
  // CHECK-FIXES: place_of_top(const Ints &v)
  auto top = thrust::max_element(v.begin(), v.end());
  return top - v.begin() + *top;
}

static int walk(Ints v) {
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v' is only read
  // CHECK-FIXES: walk(const Ints &v)
  int sum = v[0] + v.size();
  for (int each : v)
    sum += each;
  look<<<1, 1>>>(thrust::raw_pointer_cast(v.data()));
  thrust::host_vector<int> copy = v;
  return sum;
}

template <typename T> T last(thrust::device_vector<T> v) { return v.back(); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v' is only read
// CHECK-FIXES: T last(const thrust::device_vector<T> &v)

void sorts(Ints v) { thrust::sort(v.begin(), v.end()); }
void assigns(Ints v) { v[0] = 1; }
void grows(Ints v) { v.push_back(1); }
void launches(Ints v) { change<<<1, 1>>>(v.data().get()); }
void through_loop(Ints v) {
  for (auto each : v)
    each = 1;
}
Ints returns(Ints v) { return v; }
struct Sink {
  explicit Sink(Ints v) : kept(std::move(v)) {}
  Ints kept;
};
static size_t consumes(Ints v) { return v.size(); }

int use(Ints &v) { return last(v) + consumes(std::move(v)); }
