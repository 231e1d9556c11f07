// RUN: %check-on-gpu %s --checks=cudapolicy-unchecked-launch --config="{CheckOptions: {cuda-tidy.CheckMacro: show}}"

#include <cstdio>

void show(cudaError_t status) { std::puts(cudaGetErrorName(status)); }
__global__ void idle() {}

int main() {
  idle<<<1, 1>>>();
  return cudaDeviceSynchronize();
}

// CHECK: cudaSuccess
