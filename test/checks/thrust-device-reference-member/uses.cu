// RUN: %check-rule %s thrust-device-reference-member

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

struct Cell {
  int mass;
  int side[3];
  __host__ __device__ int twice() const { return 2 * mass; }
  __host__ __device__ void grow() { ++mass; }
  __host__ __device__ int operator[](int i) const { return side[i]; }
};

int reads(thrust::device_vector<Cell> &cells, thrust::device_ptr<float2> p) {
  int sum = cells[0].mass;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cells[0]' is a thrust::device_reference that stands for a 'Cell' on the GPU, and has no member 'mass'
  // CHECK-FIXES: int sum = static_cast<Cell>(cells[0]).mass;
  sum += cells.back().twice();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cells.back()' is a
  // CHECK-FIXES: sum += static_cast<Cell>(cells.back()).twice();
  sum += (*p).x;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: '(*p)' is a
  // CHECK-FIXES: sum += static_cast<float2>(*p).x;
  auto it = cells.begin();
  sum += it->mass;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'it' leads to a
  // CHECK-FIXES: sum += static_cast<Cell>(*it).mass;
  return sum + cells[2][1];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cells[2]' is a
  // CHECK-FIXES: return sum + static_cast<Cell>(cells[2])[1];
}

void writes(thrust::device_vector<Cell> &cells, int i) {
  cells[i].mass = cells[0].mass + 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cells[i]' is a
  // CHECK-MESSAGES: :[[@LINE-2]]:{{[0-9]+}}: warning: 'cells[0]' is a
  // CHECK-FIXES: Cell element = cells[i];
  // CHECK-FIXES: element.mass = static_cast<Cell>(cells[0]).mass + 1;
  // CHECK-FIXES: cells[i] = element;
  if (i)
    cells[1].grow();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cells[1]' is a
  // CHECK-FIXES: Cell element2 = cells[1];
  // CHECK-FIXES: element2.grow();
  // CHECK-FIXES: cells[1] = element2;
}

struct Grid {
  thrust::device_vector<Cell> cells_;
  int corner() const { return cells_[0][0]; }
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cells_[0]' is a
  // CHECK-FIXES: return static_cast<Cell>(cells_[0])[0];
};

template <typename T> int first(const thrust::device_vector<T> &items) {
  return items[0].mass;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'items[0]' is a
  // CHECK-FIXES: return static_cast<T>(items[0]).mass;
}
int instance(Grid &grid) { return first(grid.cells_); }

int silent(thrust::host_vector<Cell> &h, thrust::device_vector<Cell> &d) {
  d[0] = d[1];
  const Cell copy = d[0];
  return copy.mass + h[0].mass + h[0][1];
}
