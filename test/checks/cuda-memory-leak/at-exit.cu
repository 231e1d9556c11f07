// RUN: %verdicts %s --checks=-*,cuda-memory-leak
#include <cstdlib>

void endsByExit() {
  float *freed, *forgotten;
  cudaMalloc(&freed, 4);
  cudaMalloc(&forgotten, 4); // UNSAFE: cudaFree(forgotten); std::exit(0);
  cudaFree(freed);
  std::exit(0);
}

void leavesAllToTheSystem() {
  float *first, *second;
  cudaMalloc(&first, 4);
  cudaMalloc(&second, 4);
  std::exit(0);
}

int main(int count, char **) {
  float *freed, *forgotten;
  cudaMalloc(&freed, 4);
  cudaMalloc(&forgotten, 4); // UNSAFE: cudaFree(forgotten); return 0;
  if (count > 1)
    return 1;
  cudaFree(freed);
  return 0;
}
