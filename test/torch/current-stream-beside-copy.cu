// RUN: %verdicts %s --checks=-*,cudapolicy-torch-current-stream -- %torch

#include <torch/types.h>

__global__ void mark(float *out) { *out = 1; }

float run(torch::Tensor x) {
  float first;
  mark<<<1, 1>>>(x.data_ptr<float>()); // DECLINED: has to move with it
  cudaMemcpy(&first, x.data_ptr<float>(), sizeof(float), cudaMemcpyDeviceToHost);
  return first;
}
