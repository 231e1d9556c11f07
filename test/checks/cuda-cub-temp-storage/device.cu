// RUN: %verdicts %s

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

using Reduce = cub::DeviceReduce;
using Sort = cub::DeviceRadixSort;

void only_asks(const float *in, float *out) {
  size_t bytes = 0;
  Reduce::Sum(nullptr, bytes, in, out, 9); // FOUND: only stores the size
}

void never_allocates(const float *in, float *out) {
  void *storage = nullptr;
  size_t bytes = 0;
  Reduce::Sum(storage, bytes, in, out, 9);
  Reduce::Sum(storage, bytes, in, out, 9); // FOUND: only stores the size
}

void sized_for_sum(const int *in, int *out, int n) {
  void *storage = nullptr;
  size_t bytes = 0;
  Reduce::Sum(storage, bytes, in, out, n);
  cudaMalloc(&storage, bytes);
  Sort::SortKeys(storage, bytes, in, out, n); // FOUND: sized for cub::DeviceReduce::Sum
  cudaFree(storage);
}

void too_small(const float *in, float *out) {
  void *storage;
  size_t bytes = 4096;
  cudaMalloc(&storage, 1024);
  Reduce::Sum(storage, bytes, in, out, 9); // FOUND: has fewer bytes than 'bytes' says
  cudaFree(storage);
}

void in_place(int *keys, int n) {
  void *storage = nullptr;
  size_t bytes = 0;
  Sort::SortKeys(storage, bytes, keys, keys, n);
  cudaMalloc(&storage, bytes);
  Sort::SortKeys(storage, bytes, keys, keys, n); // FOUND: thrust-overlapping-ranges
  cudaFree(storage);
}

float to_host(void *storage, size_t bytes, const float *in) {
  float sum;
  Reduce::Sum(storage, bytes, in, &sum, 9); // FOUND: cuda-library-argument
  return sum;
}

float too_soon(const float *in) {
  float *sum;
  void *storage = nullptr;
  size_t bytes = 0;
  cudaMallocManaged(&sum, sizeof(float));
  Reduce::Sum(storage, bytes, in, sum, 9);
  cudaMalloc(&storage, bytes);
  Reduce::Sum(storage, bytes, in, sum, 9);
  const float result = *sum; // SAFE: cudaDeviceSynchronize(); const float result
  cudaFree(storage);
  cudaFree(sum);
  return result;
}

// What follows is right.

size_t room_for(int n) {
  size_t bytes = 0;
  float host[1];
  Reduce::Sum(nullptr, bytes, host, host, n);
  return bytes;
}

void one_call_for_both(const float *in, float *out) {
  void *storage = nullptr;
  size_t bytes = 0;
  for (int pass = 0; pass < 2; ++pass) {
    if (pass == 1)
      cudaMalloc(&storage, bytes);
    Reduce::Sum(storage, bytes, in, out, 9);
  }
  cudaFree(storage);
}

void largest(const int *in, int *out, int n) {
  void *storage;
  size_t sum = 0, sort = 0;
  Reduce::Sum(nullptr, sum, in, out, n);
  Sort::SortKeys(nullptr, sort, in, out, n);
  size_t bytes = sum > sort ? sum : sort;
  cudaMalloc(&storage, bytes);
  Reduce::Sum(storage, bytes, in, out, n);
  Sort::SortKeys(storage, bytes, in, out, n);
  cudaFree(storage);
}
