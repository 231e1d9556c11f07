// RUN: %check-rule %s cuda-index-overflow

template <typename Index> __global__ void huge(char *v) {
  const Index i = static_cast<Index>(blockIdx.x * blockDim.x + threadIdx.x);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} wraps around at the size that is launched
  // CHECK-FIXES: const Index i = static_cast<Index>(blockIdx.x) * blockDim.x + threadIdx.x;
  v[i] = 0;
}

__global__ void matrix(char *v, int width) {
  const int row = blockIdx.x;
  v[row * width + threadIdx.x] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'row * width'
  // CHECK-FIXES: v[static_cast<size_t>(row) * width + threadIdx.x] = 0;
}

__global__ void modest(char *v) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] = 0;
}

int main() {
  char *v;
  cudaMalloc(&v, 5ULL << 30);
  huge<long long><<<5 << 20, 1024>>>(v);
  matrix<<<70000, 32>>>(v, 70000);
  modest<<<1024, 256>>>(v);
}
