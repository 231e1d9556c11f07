// RUN: %check-rule %s cuda-data-race

__global__ void sum(const float *in, float *total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    *total += in[i];
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: {{.*}} update the same element of 'total' without an atomic
    // CHECK-FIXES: atomicAdd(total, in[i]);
}

void launch(const float *in, float *total, int n) {
  sum<<<(n + 255) / 256, 256>>>(in, total, n);
}
