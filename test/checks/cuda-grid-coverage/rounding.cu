// RUN: %check-rule %s cuda-grid-coverage

__global__ void fill(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = 1;
}

void launch(float *v) {
  const int n = 1000;
  fill<<<n / 256, 256>>>(v, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: with n = 1000, the grid is rounded down to 768 indices along x, but 'fill' has work for 1000
  // CHECK-FIXES: fill<<<(n + 256 - 1) / 256, 256>>>(v, n);
}
