// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

struct Grid {
  thrust::device_vector<int> cells;
  int bias;

  void raise() {
    thrust::for_each_n(thrust::counting_iterator<int>(0), cells.size(),
                       [this] __device__(int i) { cells[i] += bias; });
  }
};

int main() {
  thrust::device_vector<int> squares(4);
  thrust::for_each_n(
      thrust::counting_iterator<int>(0), 4,
      [=] __device__(int i) mutable { squares[i] = i * i + squares.size(); });
  Grid grid{squares, 100};
  grid.raise();
  std::printf("%d %d\n", int(squares[3]), int(grid.cells[2]));
  // CHECK: 13 108
}
