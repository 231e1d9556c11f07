// RUN: %check-rule %s cuda-grid-coverage
// To round up along x does nothing for a kernel that counts its blocks along y.

__global__ void fill(int *v, int n) {
  const int i = blockIdx.y * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = 1;
}

static void start(int *v, int n) { fill<<<(n + 31) / 32, 32>>>(v, n); }
// CHECK-MESSAGES: :[[@LINE-1]]:36: warning: {{.*}} 32 indices along y, but 'fill' has work for 50

void run(int *v) { start(v, 50); }
