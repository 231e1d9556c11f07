// RUN: %verdicts %s
// The tests of cuBLAS, which not every toolkit has, are in test/analysis.

#include <cub/device/device_scan.cuh>
#include <vector>

void scan(std::vector<int> &host, int *device, int n) {
  void *storage = nullptr;
  size_t bytes = 0;
  cub::DeviceScan::ExclusiveSum(storage, bytes, host.data(), device, n);
  cudaMalloc(&storage, bytes);
  cub::DeviceScan::ExclusiveSum(storage, bytes, host.data(), device, n); // FOUND: 'host.data()' points to host memory
  cudaFree(storage);
}

// What follows is right.

void reachable(void *storage, size_t bytes, int n) {
  int *pinned, *managed;
  cudaMallocHost(&pinned, n * sizeof(int));
  cudaMallocManaged(&managed, n * sizeof(int));
  pinned[0] = 1;
  cub::DeviceScan::ExclusiveSum(storage, bytes, pinned, managed, n);
  cudaFree(managed);
  cudaFreeHost(pinned);
}
