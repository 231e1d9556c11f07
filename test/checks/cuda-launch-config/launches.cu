// RUN: %check-rule %s cuda-launch-config

__global__ void plain(int *v) { v[threadIdx.x] = 0; }
__global__ void __launch_bounds__(128) bounded(int *v) { *v = 0; }

template <typename T> __device__ T *scratch() {
  extern __shared__ unsigned char bytes[];
  return reinterpret_cast<T *>(bytes);
}
template <typename T> __global__ void staged(T *v) {
  T *tile = scratch<T>();
  tile[threadIdx.x] = v[threadIdx.x];
}
__global__ void optional(int *v, bool stage) {
  extern __shared__ int tile[];
  if (stage)
    tile[threadIdx.x] = *v;
}

int divideUp(int a, int b) { return (a + b - 1) / b; }
void run(int *v, int threads) { plain<<<1, threads>>>(v); }

void limits(int *v) {
  plain<<<1, 2048>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the block has 2048 threads, but the limit is 1024, so 'plain' does not run
  dim3 square(64, 64);
  plain<<<4, square>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the block has 4096 threads
  plain<<<1, dim3(1, 1, 128)>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the block has 128 threads along z, but the limit is 64
  plain<<<dim3(1, 70000), 32>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid has 70000 blocks along y
  const int few = 100;
  plain<<<few / 256, 256>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid has no blocks
  bounded<<<1, 256>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} __launch_bounds__ allows 128
  run(v, 256);
  run(v, 4096);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the block has 4096 threads
  void *arguments[] = {&v};
  cudaLaunchKernel((void *)plain, dim3(1), dim3(1025), arguments, 0, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the block has 1025 threads
}

void swapped(int *v, int width, int height) {
  plain<<<256, divideUp(width, 256)>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid and the block are swapped
  // CHECK-FIXES: plain<<<divideUp(width, 256), 256>>>(v);
  const dim3 block(16, 16);
  const dim3 grid((width + block.x - 1) / block.x, (height + 15) / 16);
  plain<<<block, grid>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid and the block are swapped: 'grid' is a number of blocks
  // CHECK-FIXES: plain<<<grid, block>>>(v);
}

void shared(int *v, int threads) {
  staged<<<1, threads>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'staged' uses the extern __shared__ array 'bytes', but this launch gives it no memory
  staged<<<1, 64, 64>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'staged' uses at least 256 bytes {{.*}} gives it 64
  staged<<<1, 64, 65536>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 65536 bytes of shared memory are more than
}

void silent(int *v, int n, bool stage) {
  plain<<<(n + 255) / 256, 256>>>(v);
  plain<<<4, (n + 3) / 4>>>(v);
  plain<<<64, n / 64>>>(v);
  plain<<<100000, dim3(32, 32)>>>(v);
  int threads = 4096;
  if (threads > 1024)
    threads = 1024;
  plain<<<1, threads>>>(v);
  staged<<<1, 64, 64 * sizeof(int)>>>(v);
  staged<<<1, n, n * sizeof(int)>>>(v);
  optional<<<1, 64>>>(v, false);
  optional<<<n, 64>>>(v, stage);
}
