// RUN: %check-rule %s thrust-host-memory-in-device-algorithm

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <vector>

void forced_copy(thrust::device_vector<int> &d, std::vector<int> &h) {
  thrust::copy(thrust::device, d.begin(), d.end(), h.begin());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'h.begin()' is in host memory, but thrust::copy is told to run on the GPU, which cannot reach it
  // CHECK-FIXES: thrust::copy(d.begin(), d.end(), h.begin());
}

void all_on_host(std::vector<int> &h) {
  thrust::sort(thrust::device, h.begin(), h.end());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'h.begin()' is in host memory, but thrust::sort is told to run on the GPU, which cannot reach it
  // CHECK-FIXES: thrust::sort(thrust::host, h.begin(), h.end());
  int local[4] = {};
  thrust::sort(thrust::cuda::par, local, local + 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'local' is in host memory, but thrust::sort is told to run on the GPU, which cannot reach it
  // CHECK-FIXES: thrust::sort(thrust::host, local, local + 4);
}

void mixed(thrust::device_vector<int> &d, thrust::host_vector<int> &h) {
  thrust::transform(d.begin(), d.end(), h.begin(), thrust::negate<int>());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'h.begin()' is in host memory, but thrust::transform also gets device iterators, and cannot work on both sides at once
  // CHECK-FIXES: thrust::device_vector<int> h_device(h.begin(), h.end());
  // CHECK-FIXES: thrust::transform(d.begin(), d.end(), h_device.begin(), thrust::negate<int>());
  // CHECK-FIXES: thrust::copy(h_device.begin(), h_device.end(), h.begin());
}

static void negate(const int *in, int *out, int n) {
  thrust::transform(thrust::device, in, in + n, out, thrust::negate<int>());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'in' is in host memory, but thrust::transform is told to run on the GPU, which cannot reach it
}
void through_helper(thrust::device_vector<int> &d) {
  negate(new int[4], d.data().get(), 4);
}

int returned(thrust::device_vector<int> &d, const std::vector<int> &h) {
  return thrust::inner_product(d.begin(), d.end(), h.begin(), 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: 'h.begin()' is in host memory
  // CHECK-FIXES: return thrust::inner_product(d.begin(), d.end(), h_device.begin(), 0);
}

// What follows is right.

void right(thrust::device_vector<int> &d, std::vector<int> &h, int *unknown) {
  thrust::copy(d.begin(), d.end(), h.begin());
  thrust::copy_n(h.data(), 2, d.begin());
  thrust::sort(thrust::host, h.begin(), h.end());
  thrust::sort(h.begin(), h.end());
  thrust::sort(thrust::device, unknown, unknown + 2);
  int *pinned;
  cudaMallocHost(&pinned, 8);
  thrust::sort(thrust::device, pinned, pinned + 2);
  cudaFreeHost(pinned);
}

void no_memory_at_all(thrust::device_vector<int> &d) {
  thrust::counting_iterator<int> first(0);
  thrust::transform(first, first + 4, d.begin(), thrust::negate<int>());
  thrust::copy_n(thrust::device, thrust::counting_iterator<int>(1), 4, d.begin());
}
