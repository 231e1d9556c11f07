// RUN: %check-rule %s thrust-empty-vector-access

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/sequence.h>
#include <vector>

__global__ void number(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = i;
}

void to_kernel(int n) {
  thrust::device_vector<int> v;
  // CHECK-FIXES: thrust::device_vector<int> v(n);
  int *p = thrust::raw_pointer_cast(&v[0]);
  number<<<1, 32>>>(p, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning: 'v' is empty here, so 'p' refers to elements that do not exist
}

void indexed() {
  thrust::host_vector<int> h;
  const int n = 3;
  // CHECK-FIXES: h.resize(n);
  for (int i = 0; i < n; ++i)
    h[i] = i;
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: 'h' is empty here, so 'h[i]' refers to elements that do not exist
}

void reserved(const thrust::device_vector<int> &in) {
  thrust::device_vector<int> out;
  out.reserve(in.size());
  // CHECK-FIXES: out.resize(in.size());
  thrust::copy(in.begin(), in.end(), out.begin());
  // CHECK-MESSAGES: :[[@LINE-1]]:38: warning: 'out' is empty here, so 'out.begin()' refers to elements that do not exist
}

void output(const thrust::device_vector<int> &in) {
  std::vector<int> back;
  // CHECK-FIXES: std::vector<int> back(in.size());
  thrust::copy(in.begin(), in.end(), back.begin());
  // CHECK-MESSAGES: :[[@LINE-1]]:38: warning: 'back' is empty here, so 'back.begin()' refers to elements that do not exist
}

void copied_into(const int *d, size_t count) {
  std::vector<int> result;
  // CHECK-FIXES: std::vector<int> result(count);
  cudaMemcpy(result.data(), d, count * sizeof(int), cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: 'result' is empty here, so 'result.data()' refers to elements that do not exist
}

void too_small(int n) {
  thrust::device_vector<int> a(2 * n), b(n), c(n);
  // CHECK-FIXES: b.resize(a.size());
  thrust::copy(a.begin(), a.end(), b.begin());
  // CHECK-MESSAGES: :[[@LINE-1]]:36: warning: 'b' is too small here, so 'b.begin()' refers to elements that do not exist
  c[n] = 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'c' is too small here, so 'c[n]' refers to elements that do not exist
}

void cleared(thrust::device_vector<int> &v) {
  v.clear();
  int first = v.front();
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning: 'v' is empty here, so 'v.front()' refers to elements that do not exist
}

struct Histogram {
  thrust::device_vector<int> bins;
  void count() { number<<<1, 8>>>(bins.data().get(), 8); }
  // CHECK-MESSAGES: :[[@LINE-1]]:35: warning: 'bins' is empty here, so 'bins.data().get()' refers to elements that do not exist
  // CHECK-FIXES: void count() { bins.resize(8);
  // CHECK-FIXES: number<<<1, 8>>>(bins.data().get(), 8); }
};
void member() { Histogram().count(); }

// What follows is right.

void fill_somehow(std::vector<int> &);

int right(int n, bool wanted) {
  thrust::device_vector<int> none;
  thrust::sequence(none.begin(), none.end());
  number<<<1, 32>>>(none.data().get(), none.size());
  for (size_t i = 0; i < none.size(); ++i)
    none[i] = 1;
  if (!none.empty())
    none[0] = 1;

  std::vector<int> grown, filled, maybe, inserted, late;
  for (int i = 0; i < n; ++i) {
    grown.push_back(i);
    grown[i] += 1;
  }
  fill_somehow(filled);
  if (wanted)
    maybe.resize(n);
  thrust::copy(grown.begin(), grown.end(), std::back_inserter(inserted));
  int odd = 0;
  for (int i = 0; i < n; ++i) {
    if (odd > 3)
      late.push_back(i);
    if (i % 2)
      ++odd;
  }
  return grown[5] + filled[0] + maybe[0] + inserted[0] + late[0];
}
