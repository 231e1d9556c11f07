// RUN: %verdicts %s --checks=-*,cuda-warp-mask

__global__ void widths(int *v) {
  int x = v[threadIdx.x];
  x += __shfl_down_sync(0xffffffff, x, 1, 24); // FOUND: the width of '__shfl_down_sync' is 24
  x += __shfl_xor_sync(0xffffffff, x, 1, 64); // FOUND: is 64
  x += __shfl_up_sync(0xffffffff, x, 1, 8);
  v[threadIdx.x] = __shfl_sync(0xffffffff, x, 0, warpSize);
}
__global__ void blockWide(int *v) {
  v[threadIdx.x] = __shfl_sync(0xffffffff, 1, 0, blockDim.x); // FOUND: is 128
}

// Lanes that have left the kernel are not waited for.
__global__ void restFallOut(int *p) {
  __shared__ int s[16];
  if (threadIdx.x < 16) {
    s[threadIdx.x] = p[threadIdx.x];
    __syncwarp();
    p[threadIdx.x] = s[15 - threadIdx.x];
  }
}
__global__ void restReturn(int *p) {
  __shared__ int s[16];
  if (threadIdx.x >= 16)
    return;
  s[threadIdx.x] = p[threadIdx.x];
  __syncwarp();
  p[threadIdx.x] = s[15 - threadIdx.x];
}

void launch(int *p) {
  blockWide<<<1, 128>>>(p);
  restFallOut<<<1, 32>>>(p);
  restReturn<<<1, 32>>>(p);
}
