// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>

__device__ int total(const thrust::device_vector<int> &values) {
  int sum = 0;
  for (int value : values)
    sum += value;
  return sum;
}

__global__ void shift(thrust::device_vector<int> cells,
                      const thrust::device_vector<int> &offsets) {
  size_t i = threadIdx.x;
  if (i < cells.size())
    cells[i] += total(offsets) + offsets.back();
}

template <typename T>
__global__ void scale(thrust::device_vector<T> *cells, T factor) {
  if (threadIdx.x < cells->size())
    (*cells)[threadIdx.x] *= factor;
}

template <typename Vector> __global__ void negate(Vector cells) {
  cells[0] = -cells[0];
}

__global__ void bump(int *cells) { cells[1] += 1; }

int main() {
  thrust::device_vector<int> cells(3, 1), offsets(4, 2);
  shift<<<1, 32>>>(cells, offsets);
  scale<<<1, 32>>>(&cells, 2);
  negate<<<1, 1>>>(cells);
  bump<<<1, 1>>>(cells);
  std::printf("%d %d %d\n", int(cells[0]), int(cells[1]), int(cells[2]));
  // CHECK: -22 23 22
}
