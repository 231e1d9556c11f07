// RUN: %check-rule %s thrust-static-device-vector

#include <thrust/device_malloc_allocator.h>
#include <thrust/device_vector.h>

struct Cell {
  int value;
};

thrust::device_vector<Cell> usual;
// CHECK-MESSAGES: :[[@LINE-1]]:29: warning: 'usual' is destroyed after main

struct Forgiving : thrust::device_malloc_allocator<int> {
  void deallocate(pointer cells, size_type) { cudaFree(cells.get()); }
};

thrust::device_vector<int, Forgiving> with_own_allocator;
