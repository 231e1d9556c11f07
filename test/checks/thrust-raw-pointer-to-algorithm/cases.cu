// RUN: %check-rule %s thrust-raw-pointer-to-algorithm

#include <algorithm>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/sort.h>
#include <vector>

long position(int n) {
  float *d;
  cudaMalloc(&d, n * sizeof(float));
  long at = thrust::max_element(d, d + n) - d;
  // CHECK-MESSAGES: :[[@LINE-1]]:13: warning: 'd' points to device memory, but thrust::max_element takes a raw pointer to be on the host, and will fail
  // CHECK-FIXES: long at = thrust::max_element(thrust::device, d, d + n) - d;
  cudaFree(d);
  return at;
}

int standard(thrust::device_vector<int> &v) {
  int *p = v.data().get();
  std::sort(p, p + v.size());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'p' points to device memory, but std::sort runs on the host here, and will crash
  // CHECK-FIXES: thrust::sort(thrust::device, p, p + v.size());
  thrust::sort(thrust::host, p, p + 2);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'p' points to device memory, but thrust::sort runs on the host here, and will crash
  // CHECK-FIXES: thrust::sort(thrust::device, p, p + 2);
  std::nth_element(p, p + 1, p + 3);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'p' points to device memory, but std::nth_element runs on the host here, and will crash
  thrust::sort(p, p + 3, [](int a, int b) { return a > b; });
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'p' points to device memory, but thrust::sort takes a raw pointer to be on the host, and will fail
  return std::accumulate(p, p + v.size(), 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: 'p' points to device memory, but std::accumulate runs on the host here, and will crash
  // CHECK-FIXES: return thrust::reduce(thrust::device, p, p + v.size(), 0);
}

void download(thrust::device_vector<int> &v, std::vector<int> &h) {
  const int *p = thrust::raw_pointer_cast(&v[0]);
  thrust::copy(p, p + 4, h.begin());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'p' points to device memory, but thrust::copy takes a raw pointer to be on the host, and will fail
  // CHECK-FIXES: thrust::copy(thrust::device_pointer_cast(p), thrust::device_pointer_cast(p + 4), h.begin());
}

struct Series {
  thrust::device_vector<double> values;
  double *data() { return thrust::raw_pointer_cast(values.data()); }
  double sum() { return thrust::reduce(data(), data() + values.size()); }
  // CHECK-MESSAGES: :[[@LINE-1]]:25: warning: 'data()' points to device memory, but thrust::reduce takes a raw pointer to be on the host, and will fail
  // CHECK-FIXES: double sum() { return thrust::reduce(thrust::device, data(), data() + values.size()); }
};

template <typename T> static T total(const T *p, int n) {
  return thrust::reduce(p, p + n);
}

int one_wrong_caller(thrust::device_vector<int> &v, std::vector<int> &h) {
  int right = total(h.data(), 2);
  return right + total(v.data().get(), 2);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'p' points to device memory, but thrust::reduce takes a raw pointer to be on the host, and will fail
}

// What follows is right.

long right(int *unknown, cudaStream_t stream, thrust::device_vector<int> &v) {
  int *d, *managed;
  cudaMalloc(&d, 16);
  cudaMallocManaged(&managed, 16);
  thrust::sort(thrust::device, d, d + 4);
  thrust::sort(thrust::cuda::par.on(stream), d, d + 4);
  thrust::sort(managed, managed + 4);
  thrust::sort(unknown, unknown + 4);
  thrust::device_ptr<int> p(d);
  long at = thrust::max_element(p, p + 4) - p;
  cudaFree(d);
  cudaFree(managed);
  return at;
}
