// RUN: %check-rule %s cuda-divergent-barrier

__global__ void specialised_warps(int *v) {
  if (threadIdx.x / 32 == 0) {
    v[0] = 1;
    __syncthreads();
  } else {
    __syncthreads();
  }
}

__global__ void parted_lanes(int *v) {
  if (threadIdx.x % 2 == 0) {
    __syncthreads();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: only some threads
  } else {
    // One condition gets one finding.
    __syncthreads();
  }
}
