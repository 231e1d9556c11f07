// RUN: %check-rule %s thrust-element-access-in-loop

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

using Ints = thrust::device_vector<int>;
__global__ void step(int round);

int reads(const Ints &v) {
  int sum = 0;
  for (size_t i = 0; i < v.size(); ++i)
    sum += v[i];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: this loop reaches 'v' one element at a time
  // CHECK-FIXES: thrust::host_vector<int> v_host = v;
  // CHECK-FIXES: for (size_t i = 0; i < v_host.size(); ++i)
  // CHECK-FIXES: sum += v_host[i];
  return sum;
}

void writes(Ints &grid, int n) {
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column)
      grid[row * n + column] = row;
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: this loop reaches 'grid'
  }
  // CHECK-FIXES: thrust::host_vector<int> grid_host = grid;
  // CHECK-FIXES: grid_host[row * n + column] = row;
  // CHECK-FIXES: grid = grid_host;
}

struct Series {
  Ints values_;
  int walk() const {
    int sum = 0;
    for (int value : values_)
      // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: this loop reaches 'values_'
      // CHECK-FIXES: for (int value : values_host)
      sum += value;
    return sum;
  }
};

int iterates(Ints &w) {
  int sum = 0;
  for (auto it = w.begin(); it != w.end(); ++it)
    sum += *it;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: this loop reaches 'w'
  // CHECK-FIXES: for (auto it = w_host.begin(); it != w_host.end(); ++it)
  return sum;
}

void declines(Ints &v, int n) {
  for (int i = 0; i < n; ++i)
    v.push_back(i);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: this loop reaches 'v'
  // CHECK-MESSAGES: note: no fix:
  for (int i = 0; i < n; ++i) {
    if (v[i] < 0)
      // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: this loop reaches 'v'
      // CHECK-MESSAGES: note: no fix: this would skip the copy back
      return;
    v[i] = 0;
  }
}

__global__ void on_device(thrust::device_ptr<int> p, int n) {
  for (int i = 0; i < n; ++i)
    p[i] = 0;
}

int silent(Ints &v, thrust::host_vector<int> &h, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i)
    sum += h[i] + v[0];
  for (int i = 0; i < 3; ++i)
    sum += v[i];
  for (int i = 0; i < n; ++i) {
    step<<<1, 1>>>(i);
    sum += v[i];
  }
  return sum;
}
