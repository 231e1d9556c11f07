// RUN: %check-rule %s cuda-thread-index

__global__ void fill(float *v, int n) {
  const int i = blockIdx.x + blockDim.x + threadIdx.x;
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: blockIdx.x is added to blockDim.x, and not multiplied by it
  // CHECK-FIXES: const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int next = i + 1;
  if (next < n)
    v[next] = 1;
}
