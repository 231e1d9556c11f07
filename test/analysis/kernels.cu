// RUN: cuda-tidy %s --dump=kernels -- | FileCheck %s

// CHECK: kernel shift
__global__ void shift(const float *in, float *out, int n) {
  __shared__ float tile[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0;
  // CHECK: leave #{{[0-9]+}} unless ((threadIdx.x + (blockIdx.x * blockDim.x)) < n) @[[@LINE-1]]
  // CHECK-NEXT: read 4 bytes of in at 4*threadIdx.x + 4*(blockIdx.x * blockDim.x) @[[@LINE-2]]
  // CHECK: write 4 bytes of tile at 4*threadIdx.x @[[@LINE-3]]
  __syncthreads();
  // CHECK-NEXT: barrier @[[@LINE-1]]
  for (int k = 0; k < 2; ++k)
    // CHECK: loop [[LOOP:#[0-9]+]] with [[K:%[0-9]+]] = 0 @[[@LINE-1]]
    // CHECK-NEXT: unless ([[K]] < 2)
    atomicAdd(out, tile[threadIdx.x ^ k]);
    // CHECK: read 4 bytes of tile at 4*(threadIdx.x ^ [[K]]) @[[@LINE-1]]
    // CHECK-NEXT: atomic 4 bytes of out at 0 @[[@LINE-2]]
    // CHECK: repeat [[LOOP]] with [[K]] = [[K]] + 1
}

void launch(const float *in, int n) {
  float *out;
  cudaMalloc(&out, sizeof(float));
  shift<<<(n + 63) / 64, 64>>>(in, out, n);
  // CHECK: launch @[[@LINE-1]]
  // CHECK-NEXT: grid ((([[N:\$[0-9]+]] + 63) / 64), 1, 1)
  // CHECK-NEXT: block (64, 1, 1)
  // CHECK-NEXT: n = [[N]]
  // CHECK-NEXT: out has 4 bytes
  cudaFree(out);
}
