// RUN: %verdicts %s --checks=-*,cudapolicy-torch-current-stream -- %torch

#include <c10/cuda/CUDAStream.h>
#include <torch/types.h>

template <typename T> __global__ void clear(T *out) { out[threadIdx.x] = 0; }

void helper(float *out) {
  clear<<<1, 32, 16>>>(out); // UNSAFE: <<<1, 32, 16, at::cuda::getCurrentCUDAStream()>>>
  clear<<<2, 32, 0, 0>>>(out); // UNSAFE: <<<2, 32, 0, at::cuda::getCurrentCUDAStream()>>>
}

void run(torch::Tensor x, cudaStream_t given) {
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "clear", [&] {
    clear<<<3, 32>>>(x.data_ptr<scalar_t>()); // UNSAFE: <<<3, 32, 0, at::cuda::getCurrentCUDAStream()>>>
  });
  clear<<<1, 32, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>());
  clear<<<1, 32, 0, given>>>(x.data_ptr<float>());
}
