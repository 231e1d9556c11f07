// RUN: %check-on-gpu %s --checks=cudapolicy-unchecked-call --config="{CheckOptions: {cuda-tidy.CheckMacro: show}}"

#include <cstdio>

void show(cudaError_t status) { std::puts(cudaGetErrorName(status)); }

int main() {
  cudaDeviceSynchronize();
}

// CHECK: cudaSuccess
