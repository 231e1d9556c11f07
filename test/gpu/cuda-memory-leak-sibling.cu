// RUN: %check-on-gpu %s

#include <cstdio>

static int freed = 0;
#define cudaFree(pointer) (freed += cudaFree(pointer) == cudaSuccess)

static void clear(char *first, char *second) {
  cudaMemset(first, 0, 64);
  cudaMemset(second, 0, 64);
}

int main() {
  char *first, *second;
  cudaMalloc(&first, 64);
  cudaMalloc(&second, 64);
  void (*step)(char *, char *) = clear;
  step(first, second);
  cudaFree(first);
  std::printf("%d freed\n", freed);
  // CHECK: 2 freed
}
