// RUN: %check-rule %s cuda-container-in-device-code

// CHECK-FIXES: #include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <vector>

using Floats = thrust::device_vector<float>;

__global__ void scale(const Floats &in, Floats &out);
// CHECK-FIXES: __global__ void scale(const float *in, size_t in_size, float *out);

void two_vectors(Floats &a, Floats &b) {
  scale<<<1, 32>>>(a, b);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'a' is a host object,
  // CHECK-MESSAGES: :[[@LINE-2]]:23: warning: 'b' is a host object,
  // CHECK-FIXES: scale<<<1, 32>>>(thrust::raw_pointer_cast(a.data()), a.size(), thrust::raw_pointer_cast(b.data()));
}

__global__ void scale(const Floats &in, Floats &out) {
  if (threadIdx.x < in.size())
  // CHECK-FIXES: __global__ void scale(const float *in, size_t in_size, float *out) {
  // CHECK-FIXES-NEXT: if (threadIdx.x < in_size)
    out[threadIdx.x] = 2 * in[threadIdx.x];
}

__device__ float sum(const Floats &values) {
// CHECK-FIXES: __device__ float sum(const float *values, size_t values_size) {
  float result = 0;
  for (float value : values)
  // CHECK-FIXES: for (size_t value_index = 0; value_index < values_size; ++value_index) {
  // CHECK-FIXES-NEXT: float value = values[value_index];
    result += value;
    // CHECK-FIXES: }
  return result;
}

__global__ void total(Floats v, float *out) {
  Floats::iterator first = v.begin();
  float *raw = thrust::raw_pointer_cast(v.data());
  *out = sum(v) + *first + *raw;
  // CHECK-FIXES: __global__ void total(float *v, size_t v_size, float *out) {
  // CHECK-FIXES-NEXT: auto first = v;
  // CHECK-FIXES-NEXT: float *raw = v;
  // CHECK-FIXES-NEXT: *out = sum(v, v_size) + *first + *raw;
}

void helper(Floats &v, float *out) {
  total<<<1, 1>>>(v, out);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: 'v' is copied for this
  // CHECK-FIXES: total<<<1, 1>>>(thrust::raw_pointer_cast(v.data()), v.size(), out);
}

__global__ void twice(std::vector<int> v) { v[threadIdx.x] *= 2; }
// CHECK-FIXES: __global__ void twice(int *v) { v[threadIdx.x] *= 2; }

void host_vector_is_staged(std::vector<int> &h) {
  if (!h.empty())
    twice<<<1, 2>>>(h);
    // CHECK-MESSAGES: :[[@LINE-1]]:21: warning: 'h' is copied for this
    // CHECK-FIXES: if (!h.empty()) {
    // CHECK-FIXES-NEXT: thrust::device_vector<int> h_device(h.begin(), h.end());
    // CHECK-FIXES-NEXT: twice<<<1, 2>>>(thrust::raw_pointer_cast(h_device.data()));
    // CHECK-FIXES-NEXT: thrust::copy(h_device.begin(), h_device.end(), h.begin());
    // CHECK-FIXES-NEXT: }
}

__global__ void last(Floats *rows) { rows[blockIdx.x].back() = 1; }
// CHECK-FIXES: __global__ void last(float *const *rows, const size_t *rows_sizes) { rows[blockIdx.x][rows_sizes[blockIdx.x] - 1] = 1; }

void table(std::vector<Floats> &rows) {
  last<<<2, 1>>>(rows.data());
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'rows.data()' points to thrust::device_vector objects,
  // CHECK-FIXES: std::vector<float *> rows_pointers;
  // CHECK-FIXES-NEXT: for (auto &row : rows)
  // CHECK-FIXES-NEXT: rows_pointers.push_back(thrust::raw_pointer_cast(row.data()));
  // CHECK-FIXES-NEXT: thrust::device_vector<float *> rows_table = rows_pointers;
  // CHECK-FIXES-NEXT: std::vector<size_t> rows_lengths;
  // CHECK-FIXES-NEXT: for (auto &row : rows)
  // CHECK-FIXES-NEXT: rows_lengths.push_back(row.size());
  // CHECK-FIXES-NEXT: thrust::device_vector<size_t> rows_sizes = rows_lengths;
  // CHECK-FIXES-NEXT: last<<<2, 1>>>(thrust::raw_pointer_cast(rows_table.data()), thrust::raw_pointer_cast(rows_sizes.data()));
}

template <class T> struct Grid {
  thrust::device_vector<T> cells;
  int width;
};
template <class T> __global__ void fill(Grid<T> g) { g.cells[0] = g.width; }
// CHECK-FIXES: template <class T> __global__ void fill(T *g_cells, int g_width) { g_cells[0] = g_width; }

void members(Grid<int> &grid) {
  fill<<<1, 1>>>(grid);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'grid' holds the thrust::device_vector 'cells',
  // CHECK-FIXES: fill<<<1, 1>>>(thrust::raw_pointer_cast(grid.cells.data()), grid.width);
}

__global__ void clear(Floats *v) { (*v)[threadIdx.x] = 0; }
// CHECK-FIXES: __global__ void clear(float *v) { v[threadIdx.x] = 0; }

void shipped(Floats &v) {
  Floats *copy;
  cudaMalloc(&copy, sizeof(Floats));
  cudaMemcpy(copy, &v, sizeof(Floats), cudaMemcpyHostToDevice);
  clear<<<1, 3>>>(copy);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: 'copy' points to thrust::device_vector objects,
  cudaFree(copy);
  // CHECK-FIXES: clear<<<1, 3>>>(thrust::raw_pointer_cast(v.data()));
}

namespace kernels {
template <int N> __global__ void set(Floats v) { v[N] = 1; }
// CHECK-FIXES: template <int N> __global__ void set(float *v) { v[N] = 1; }
} // namespace kernels

void qualified(Floats &v) {
  kernels::set<1><<<1, 1>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:29: warning: 'v' is copied for this
  // CHECK-FIXES: kernels::set<1><<<1, 1>>>(thrust::raw_pointer_cast(v.data()));
}
