// RUN: %check-rule %s cuda-container-in-device-code

#include <thrust/device_vector.h>
#include <vector>

using Ints = thrust::device_vector<int>;

struct Grid {
  Ints cells;
  int width;
};

__device__ int &at(Grid &grid, int y) { return grid.cells[y * grid.width]; }
__device__ int peek(const Grid &grid) { return grid.cells[grid.width]; }
__device__ int depth(const Grid &grid, int n) { return n ? depth(grid, n - 1) : grid.cells[0]; }

__global__ void load(Grid grid, int *out) { *out = peek(grid); }
__global__ void store(Grid grid) { at(grid, 1) = 1; }
__global__ void recurse(Grid grid, int *out) { *out = depth(grid, 2); }
__global__ void sum(std::vector<Ints> rows, int *out) {
  for (const auto &row : rows) for (int cell : row) *out += cell;
}
__global__ void copied(std::vector<Ints> rows) {
  for (auto row : rows)
    row[0] = 1;
}
__global__ void first(Ints *rows) { rows[1][0] = 1; }

// CHECK-FIXES: int &at(int *grid_cells, int grid_width, int y) { return grid_cells[y * grid_width]; }
// CHECK-FIXES: int peek(const int *grid_cells, int grid_width)
// CHECK-FIXES: int depth(const Grid &grid, int n)
// CHECK-FIXES: { *out = peek(grid_cells, grid_width); }
// CHECK-FIXES: void sum(const int *const *rows, const size_t *rows_sizes, size_t rows_count, int *out) {
// CHECK-FIXES: void copied(std::vector<Ints> rows) {
// CHECK-FIXES: void first(Ints *rows)

void launch(Grid &grid, std::vector<Ints> &rows, int *out, int count) {
  load<<<1, 1>>>(grid, out);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'grid' holds
  store<<<1, 1>>>(grid);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: 'grid' holds
  recurse<<<1, 1>>>(grid, out);
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning: 'grid' holds
  // CHECK-MESSAGES: note: no fix: this use of 'grid'
  sum<<<1, 1>>>(rows, out);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: 'rows' is copied
  copied<<<1, 1>>>(rows);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'rows' is copied
  // CHECK-MESSAGES: note: no fix: 'row' is a copy
  Ints *made = new Ints[count];
  count *= 2;
  first<<<1, 1>>>(made);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: 'made' points to
  // CHECK-MESSAGES: note: no fix: it is not clear which container
}
