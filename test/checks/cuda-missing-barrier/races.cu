// RUN: %check-rule %s cuda-missing-barrier

#include <cooperative_groups.h>

__global__ void reverse(int *v) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'tile' is read here while another thread may still be writing it
  // CHECK-FIXES: __syncthreads();
  // CHECK-FIXES-NEXT: v[threadIdx.x] = tile
}

template <int Size> __device__ void fold(float *partial) {
  for (int s = Size / 2; s > 0; s /= 2) {
    if (threadIdx.x < s)
      partial[threadIdx.x] += partial[threadIdx.x + s];
      // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'sums' is read here
  }
  // CHECK-FIXES: s /= 2) {
  // CHECK-FIXES-NEXT: __syncthreads();
  // CHECK-FIXES-NEXT: if (threadIdx.x < s)
}

__global__ void sum(float *v) {
  __shared__ float sums[128];
  sums[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  fold<128>(sums);
  if (threadIdx.x == 0)
    *v = sums[0];
}

__global__ void tiles(const float *a, float *out, int count) {
  __shared__ float tile[16][16];
  for (int t = 0; t < count; ++t) {
    tile[threadIdx.y][threadIdx.x] = a[t];
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'tile' is written here while another thread may still be reading it
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      *out += tile[k][threadIdx.x];
  }
  // CHECK-FIXES: ++t) {
  // CHECK-FIXES-NEXT: __syncthreads();
  // CHECK-FIXES-NEXT: tile[threadIdx.y][threadIdx.x] = a[t];
}

__global__ void histogram(const unsigned char *data, int *out) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  atomicAdd(&bins[data[threadIdx.x]], 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'bins' is written here
  out[threadIdx.x] = bins[threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'bins' is read here
  // CHECK-FIXES: bins[threadIdx.x] = 0;
  // CHECK-FIXES-NEXT: __syncthreads();
  // CHECK-FIXES-NEXT: atomicAdd(
  // CHECK-FIXES: __syncthreads();
  // CHECK-FIXES-NEXT: out[threadIdx.x] = bins
}

struct View {
  __device__ explicit View(int *cells) : cells(cells) {}
  __device__ int &operator[](int i) const { return cells[i]; }
  int *cells;
};

__global__ void throughView(int *v) {
  __shared__ int storage[256];
  const View view(storage);
  view[threadIdx.x] = 1;
  *v = view[255 - threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'storage' is read here
  // CHECK-FIXES: view[threadIdx.x] = 1;
  // CHECK-FIXES-NEXT: __syncthreads();
}

__global__ void inOneStatement(int *v) {
  __shared__ int s[256];
  if (threadIdx.x > 0)
    s[threadIdx.x] += s[threadIdx.x - 1];
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 's' is written here
  // CHECK-FIXES: __shared__ int s[256];
  // CHECK-FIXES-NEXT: if (threadIdx.x > 0)
}

__global__ void silent(int *v, bool flag) {
  __shared__ int own[256], pairs[512], lanes[256], count;
  const int t = threadIdx.x;
  own[t] = v[t];
  v[t] = own[t];
  pairs[2 * t] = 1;
  v[t] = pairs[2 * t + 1];
  lanes[t] = t;
  __syncwarp();
  v[t] = lanes[t ^ 1];
  if (flag) {
    if (t == 0)
      count = 0;
  } else {
    v[t] = count;
  }
  __syncthreads();
  atomicAdd(&count, 1);
  atomicAdd(&count, 2);
  if (t < 32) {
    volatile int *warp = own;
    warp[t] += warp[t + 16];
  }
}

__global__ void byTile(float *v) {
  __shared__ float s[256];
  auto warp = cooperative_groups::tiled_partition<32>(
      cooperative_groups::this_thread_block());
  if (warp.thread_rank() < 16)
    s[threadIdx.x] += s[threadIdx.x + 16];
}

void launch(float *v, int count) {
  sum<<<1, 128>>>(v);
  tiles<<<1, dim3(16, 16)>>>(v, v, count);
}
