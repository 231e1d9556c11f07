// RUN: %check-rule %s cuda-warp-mask

constexpr unsigned Full = 0xffffffff;

template <typename T> __device__ T warpSum(T x) {
  for (int step = 16; step > 0; step /= 2)
    x += __shfl_down_sync(Full, x, step);
  return x;
}

__global__ void half(float *v) {
  if (threadIdx.x < 16)
    v[0] = warpSum(v[threadIdx.x]);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the mask of '__shfl_down_sync' names lanes that 'threadIdx.x < 16' keeps from calling it
}

__global__ void bounded(const float *v, unsigned *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i / 32] = __ballot_sync(Full, v[i] > 0);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the mask of '__ballot_sync' names lanes that 'i < n'
  __syncwarp();
}

__global__ void last(const float *v, unsigned *out, int n) {
  if (threadIdx.x < n)
    *out = __ballot_sync(Full, v[threadIdx.x] > 0);
}

__global__ void narrow(int *v) {
  v[threadIdx.x] = __shfl_sync(0xffff, v[threadIdx.x], 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: lane 16 calls '__shfl_sync', but the mask 0xffff leaves it out
  if (threadIdx.x % 2)
    __syncwarp();
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the mask of '__syncwarp'
  v[threadIdx.x] = __shfl_xor_sync(Full, v[threadIdx.x], 1);
}

__global__ void silent(float *v, int n) {
  const int lane = threadIdx.x % 32;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < 32)
    v[0] = warpSum(v[lane]);
  if (i / 32 < n)
    v[1] = warpSum(v[i]);
  if (lane < 16)
    v[2] = __shfl_xor_sync(0xffff, v[i], 1);
  v[3] = __shfl_xor_sync(0xffffu << (lane & 16), v[i], 1);
  const unsigned inside = __ballot_sync(Full, i < n);
  if (i < n)
    v[4] = __shfl_down_sync(inside, v[i], 1);
  if (v[i] > 0)
    v[5] = __popc(__ballot_sync(__activemask(), 1));
  if (lane % 2)
    v[6] = __shfl_sync(Full, v[i], 0);
  else
    v[7] = __shfl_sync(Full, v[i], 1);
  if (warpSum(v[i]) > 0)
    __syncwarp();
  if (i >= n)
    return;
  __syncwarp();
}

__global__ void partial(int *v) { *v = __any_sync(Full, v[threadIdx.x]); }
__global__ void small(int *v) { *v = __any_sync(0xff, v[threadIdx.x]); }
__global__ void rows(float *v, int n) {
  if (threadIdx.y < n)
    *v = warpSum(*v);
}

__global__ void layers(float *v) {
  for (int r = threadIdx.x; r < blockDim.z; r += 4)
    *v += __shfl_down_sync(Full, *v, 1, 4);
}

void launch(int *v, float *f, int n) {
  layers<<<1, dim3(4, 8, n)>>>(f);
  partial<<<1, 48>>>(v);
  small<<<1, 8>>>(v);
  rows<<<1, dim3(32, 8)>>>(f, n);
}
