// REQUIRES: cuda-13
// RUN: %verdicts %s

#include <cuda/std/mdspan>
#include <cuda/std/span>
#include <vector>

using Span = cuda::std::span<int>;
using Grid = cuda::std::mdspan<int, cuda::std::dextents<int, 2>>;

__global__ void guarded(Span values) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < values.size())
    values[i] = 1;
}

__global__ void one_too_many(Span values) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= values.size()) // FOUND: element 100 of 'values', which has 100
    values[i] = 1;
}

__global__ void sums(cuda::std::span<const int> values, Span total) {
  total[0] += values[threadIdx.x]; // FOUND: cuda-data-race
}

__global__ void corner(Grid cells) { cells(0, 0) = 1; }

void on_host(std::vector<int> &values) {
  guarded<<<1, 32>>>(Span(values.data(), values.size())); // FOUND: cuda-host-pointer-in-kernel
  corner<<<1, 1>>>(Grid(values.data(), 2, 2)); // FOUND: cuda-host-pointer-in-kernel
  Span(values.data(), values.size())[0] = 1;
}

int on_device(Span total) {
  int *buffer;
  cudaMalloc(&buffer, 100 * sizeof(int));
  const Span all(buffer, 100);
  guarded<<<4, 32>>>(all);
  one_too_many<<<4, 32>>>(all);
  sums<<<1, 32>>>(all, total);
  corner<<<1, 1>>>(Grid(buffer, 10, 10));
  int first = all.subspan(1)[0]; // FOUND: cuda-host-access-to-device-memory
  first += Grid(buffer, 10, 10)(1, 1); // FOUND: cuda-host-access-to-device-memory
  cudaFree(all.data());
  guarded<<<4, 32>>>(all); // FOUND: cuda-use-after-free
  return first;
}
