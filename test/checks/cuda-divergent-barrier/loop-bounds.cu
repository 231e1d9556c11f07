// RUN: %check-rule %s cuda-divergent-barrier

// Nothing says that n is not a multiple of the block.
__global__ void unknown(int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    __syncthreads();
  for (int row = threadIdx.x / 32; row < n; row += blockDim.x / 32)
    __syncthreads();
  __syncthreads();
}

__global__ void ragged(int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: {{.*}} 'i < n'
}

__global__ void guarded(const int *v, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    if (v[i] > 0)
      __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: {{.*}} 'v[i] > 0'
  __syncthreads();
}

__global__ void byData(const int *v) {
  for (int left = v[threadIdx.x]; left > 0; --left)
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: {{.*}} 'left > 0'
  __syncthreads();
}

void launch() { ragged<<<1, 128>>>(200); }
