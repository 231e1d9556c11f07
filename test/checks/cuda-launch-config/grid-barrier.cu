// RUN: %verdicts %s

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void waits(int *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  cg::this_grid().sync();
}

__global__ void may_wait(bool together) {
  if (together)
    cg::this_grid().sync();
}

__global__ void some_wait(int *out) {
  if (threadIdx.x < 5)
    cg::this_grid().sync(); // FOUND: cuda-divergent-barrier
  out[threadIdx.x] = 1;
}

void run(int *out) {
  waits<<<2, 32>>>(out); // FOUND: needs cudaLaunchCooperativeKernel
  may_wait<<<2, 32>>>(false);
  void *arguments[] = {&out};
  cudaLaunchCooperativeKernel((void *)waits, 2, 32, arguments);
}
