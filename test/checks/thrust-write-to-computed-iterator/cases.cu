// RUN: %verdicts %s --checks=-*,thrust-write-to-computed-iterator

#include <thrust/device_vector.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/pair.h>
#include <thrust/sort.h>

struct Point { int x, y; };
struct Make { __host__ __device__ thrust::pair<int, int> operator()(int i) const { return {i, i}; } };
struct Copy { __host__ __device__ Point operator()(int i) const { return {i, i}; } };
struct Member {
  Point *points;
  __host__ __device__ int &operator()(int i) const { return points[i].x; }
};
struct Cell {
  int *at;
  __host__ __device__ void operator=(int value) { *at = value; }
};
struct Locate { __host__ __device__ Cell operator()(int i) const { return {nullptr}; } };
struct Ignore { __host__ __device__ void operator()(int) const {} };

void wrong(thrust::device_vector<int> &v) {
  const thrust::counting_iterator<int> zero(0);
  auto pairs = thrust::make_transform_iterator(zero, Make());
  thrust::sort_by_key(pairs, pairs + 4, v.begin()); // FOUND: writes through 'pairs'
  thrust::fill_n(thrust::make_transform_iterator(zero, Copy()), 4, Point{}); // FOUND: the writes are lost
  thrust::copy(v.begin(), v.end(), zero); // FOUND: writes through 'zero'
}

void right(thrust::device_vector<int> &v, Point *points) {
  const thrust::counting_iterator<int> zero(0);
  thrust::copy_n(zero, 4, v.begin());
  thrust::for_each(zero, zero + 4, Ignore());
  thrust::fill_n(thrust::make_transform_iterator(zero, Member{points}), 4, 1);
  thrust::fill_n(thrust::make_transform_iterator(zero, Locate()), 4, 1);
}
