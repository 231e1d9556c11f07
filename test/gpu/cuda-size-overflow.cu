// RUN: %check-on-gpu %s

#include <cstdio>

int main() {
  const int rows = 65536, columns = 32769;
  char *cells = nullptr;
  const size_t bytes = rows * columns;
  const cudaError_t status = cudaMalloc(&cells, bytes);
  std::printf("%zu %s\n", bytes, cudaGetErrorName(status));
  cudaFree(cells);
}

// CHECK: 2147549184 cudaSuccess
