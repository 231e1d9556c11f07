// RUN: %verdicts %s --checks=-*,cuda-data-race,cuda-missing-barrier
// A fence orders memory in a way that is not modelled.

#include <cuda/atomic>

__global__ void publish(int *data, int *seen) {
  if (threadIdx.x == 0)
    *data = 1;
  cuda::atomic_thread_fence(cuda::memory_order_seq_cst);
  seen[threadIdx.x] = *data;
}

__global__ void unfenced(int *data, int *seen) {
  if (threadIdx.x == 0)
    *data = 1;
  seen[threadIdx.x] = *data; // FOUND: cuda-missing-barrier
}
