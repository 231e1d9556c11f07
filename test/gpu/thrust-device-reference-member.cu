// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>

struct Cell {
  int mass;
  __host__ __device__ void grow() { ++mass; }
  __host__ __device__ int operator[](int times) const { return mass * times; }
};

int main() {
  thrust::device_vector<Cell> cells(3, Cell{1});
  cells[0].mass = 5;
  for (int i = 1; i < 3; ++i)
    cells[i].mass += cells[i - 1].mass;
  cells[2].grow();
  std::printf("%d %d %d\n", cells.begin()->mass, cells[1][10], cells[2].mass);
}

// CHECK: 5 60 8
