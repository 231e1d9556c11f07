// RUN: %verdicts %s

#include <cub/device/device_scan.cuh>

void scan(const int *counts, int n) {
  int *starts;
  void *storage = nullptr;
  size_t bytes = 0;
  cudaMalloc(&starts, n * sizeof(int));
  cub::DeviceScan::ExclusiveSum(storage, bytes, counts, starts, n + 1);
  cudaMalloc(&storage, bytes);
  cub::DeviceScan::ExclusiveSum(storage, bytes, counts, starts, n);
  cub::DeviceScan::ExclusiveSum(storage, bytes, counts, starts, n + 1); // FOUND: goes past the end of 'starts'
  cudaFree(storage);
  cudaFree(starts);
}
