// RUN: %check-rule %s cuda-index-overflow

__global__ void reports(float *v, size_t n, int width) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'blockIdx.x * blockDim.x' is computed in 32 bits and widened afterwards, so it wraps around on a large grid
  // CHECK-FIXES: size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  const int row = blockIdx.y;
  v[i] = v[(long long)(row * width)];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'row * width'
  // CHECK-FIXES: v[i] = v[static_cast<long long>(row) * width];
}

__global__ void silent(float *v, unsigned long long *seeds) {
  const int narrow = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t wide = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  const size_t inBlock = threadIdx.y * blockDim.x + threadIdx.x;
  seeds[wide] = blockIdx.x * 2654435761u;
  v[narrow * 2] = inBlock;
}
