// RUN: %check-rule %s thrust-dangling-raw-pointer

#include <vector>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

__global__ void touch(int *p) { p[threadIdx.x] += 1; }
thrust::device_vector<int> make(int n);

void temporary() {
  int *p = thrust::raw_pointer_cast(make(4).data());
  // CHECK-FIXES: auto p_vector = make(4);
  // CHECK-FIXES: int *p = thrust::raw_pointer_cast(p_vector.data());
  touch<<<1, 4>>>(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: 'p' points into a vector that no longer exists, so it refers to freed memory
}

void resized(int n) {
  thrust::device_vector<int> v(n);
  int *p = thrust::raw_pointer_cast(v.data());
  v.resize(2 * n);
  // CHECK-FIXES: p = thrust::raw_pointer_cast(v.data());
  touch<<<1, 4>>>(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: 'p' points into a vector that has since moved its elements, so it refers to freed memory
}

static void append(thrust::device_vector<int> &v) { v.push_back(1); }

void grown_by_helper(thrust::device_vector<int> &v) {
  int *q = v.data().get();
  append(v);
  // CHECK-FIXES: q = v.data().get();
  cudaMemset(q, 0, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: 'q' points into a vector that has since moved its elements, so it refers to freed memory
}

static int *scratch(int n) {
  thrust::device_vector<int> local(n);
  return local.data().get();
}
void returned() { touch<<<1, 4>>>(scratch(4)); }
// CHECK-MESSAGES: :[[@LINE-1]]:35: warning: 'scratch(4)' points into a vector that no longer exists, so it refers to freed memory

static int *start_of(thrust::device_vector<int> copy) { return copy.data().get(); }
void of_a_copy(thrust::device_vector<int> &v) {
  int *p = start_of(v);
  touch<<<1, 4>>>(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: 'p' points into a vector that no longer exists, so it refers to freed memory
}

struct View {
  thrust::device_vector<int> cells{4};
  int *raw = cells.data().get();
  void replace() { cells = thrust::device_vector<int>(8); }
};
void cached_in_member() {
  View view;
  view.replace();
  touch<<<1, 4>>>(view.raw);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: 'view.raw' points into a vector that has since moved its elements, so it refers to freed memory
}

void kept_in_a_list() {
  std::vector<int *> starts;
  for (int i = 0; i < 3; ++i) {
    thrust::device_vector<int> row(4);
    starts.push_back(row.data().get());
  }
  touch<<<1, 4>>>(starts[0]);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'starts[0]' points into a vector that no longer exists
}

// What follows is right.

void right(int n, int fewer) {
  thrust::device_vector<int> v(n), other(n), kept;
  int *p = v.data().get();
  v.resize(fewer);
  v.swap(other);
  kept = std::move(other);
  touch<<<1, 4>>>(p);
  kept.clear();
  kept.push_back(1);
  touch<<<1, 1>>>(p);
  touch<<<1, 4>>>(make(4).data().get());
  const auto &extended = make(4);
  const int *q = extended.data().get();
  cudaMemcpy(p, q, 4, cudaMemcpyDeviceToDevice);
}
