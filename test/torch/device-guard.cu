// RUN: %verdicts %s --checks=-*,cudapolicy-torch-device-guard -- %torch

#include <c10/cuda/CUDAGuard.h>
#include <torch/types.h>

template <typename T> __global__ void clear(T *out) { out[threadIdx.x] = 0; }

static void helper(torch::Tensor y) { clear<<<1, 32>>>(y.data_ptr<float>()); }

void direct(torch::Tensor shape, torch::Tensor x) { // UNSAFE: { const at::OptionalDeviceGuard guard(at::device_of(x)); TORCH_CHECK
  TORCH_CHECK(x.is_cuda());
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "clear", [&] { clear<<<1, 32>>>(x.data_ptr<scalar_t>()); });
}

void indirect(const torch::Tensor &x, int guard) { // UNSAFE: guard2(at::device_of(x)); helper(x);
  helper(x);
}

void guarded(torch::Tensor x) {
  const at::cuda::CUDAGuard guard(x.device());
  helper(x);
}

void selected(torch::Tensor x) {
  cudaSetDevice(x.get_device());
  helper(x);
}

struct OnDeviceOf {
  explicit OnDeviceOf(const torch::Tensor &x) : inner(x.device()) {}
  at::cuda::CUDAGuard inner;
};

void wrapped(torch::Tensor x) {
  const OnDeviceOf scope(x);
  helper(x);
}

torch::Tensor no_kernel(torch::Tensor x) { return x + 1; }
