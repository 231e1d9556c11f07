// RUN: %check-on-gpu %s

#include <cstdio>

static int freed = 0;
#define cudaFree(pointer) (freed += cudaFree(pointer) == cudaSuccess)

struct Scratch {
  char *memory;
  Scratch() { cudaMalloc(&memory, 64); }
  ~Scratch() {
    cudaDeviceSynchronize();
  }
};

static bool attempt(bool give_up) {
  char *memory;
  cudaMalloc(&memory, 64);
  if (give_up)
    return false;
  cudaFree(memory);
  return true;
}

int main() {
  { Scratch scratch; }
  attempt(true);
  std::printf("%d freed\n", freed);
  // CHECK: 2 freed
}
