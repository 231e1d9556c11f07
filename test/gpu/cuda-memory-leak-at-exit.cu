// RUN: %check-on-gpu %s

#include <cstdio>
#include <cstdlib>

static int freed = 0;
#define cudaFree(pointer) (freed += cudaFree(pointer) == cudaSuccess)

int main() {
  std::atexit([] { std::printf("%d freed\n", freed); });
  // CHECK: 2 freed
  char *first, *second;
  cudaMalloc(&first, 64);
  cudaMalloc(&second, 64);
  cudaFree(first);
  std::exit(0);
}
