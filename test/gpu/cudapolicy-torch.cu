// REQUIRES: torch
// RUN: %check-on-gpu %s --checks=cudapolicy-torch-* --torch %torch

#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <cstdio>
#include <torch/types.h>

__global__ void twice(const float *in, float *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

__global__ void slowly(float *out) {
  for (const long long start = clock64(); clock64() - start < 200000000;) {
  }
  out[threadIdx.x] = threadIdx.x;
}

void run(torch::Tensor x, torch::Tensor y) {
  twice<<<1, 6>>>(x.data_ptr<float>(), y.data_ptr<float>());
}

void (*const bound)(torch::Tensor, torch::Tensor) = run;

void show() {
  const at::cuda::CUDAStreamGuard side(at::cuda::getStreamFromPool());
  const auto x = torch::zeros({2, 3}, torch::kCUDA), y = torch::zeros({3, 2}, torch::kCUDA);
  slowly<<<1, 6, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>());
  bound(x.t(), y);
  const auto result = y.cpu();
  for (int i = 0; i < 6; ++i)
    std::printf("%g ", result.data_ptr<float>()[i]);
  try {
    bound(x, y.t());
  } catch (const c10::Error &) {
    std::printf("refused\n");
  }
}

int main() {
  show();
  c10::cuda::CUDACachingAllocator::emptyCache();
}

// CHECK: 0 6 2 8 4 10 refused
