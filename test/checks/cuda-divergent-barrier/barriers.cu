// RUN: %check-rule %s cuda-divergent-barrier

#include <cassert>
#include <cooperative_groups.h>

__device__ int globalIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ void wait() { __syncthreads(); }

__global__ void inReduction(float *v) {
  for (unsigned s = blockDim.x / 2; s > 0; s >>= 1)
    if (threadIdx.x < s) {
      v[threadIdx.x] += v[threadIdx.x + s];
      __syncthreads();
      // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: only some threads of the block reach this barrier, because 'threadIdx.x < s' differs
    }
}

__global__ void underBound(float *v, int n) {
  const bool inside = globalIndex() < n;
  if (inside)
    wait();
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: only some threads of the block reach the barrier in 'wait', because 'inside'
  __syncthreads();
}

__global__ void inLoops(const float *v, int n) {
  for (int round = 0; round < n; ++round) {
    if (v[threadIdx.x] < 0)
      continue;
    __syncthreads();
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'v[threadIdx.x] < 0'
  }
  __syncthreads();
}

template <int Half> __global__ void byGroup() {
  auto block = cooperative_groups::this_thread_block();
  if (block.thread_rank() < Half)
    block.sync();
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'block.thread_rank() < Half'
  switch (threadIdx.x / 32) {
  case 0:
    __syncthreads();
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'threadIdx.x / 32'
    break;
  default:
    break;
  }
  __syncthreads();
}

__global__ void ragged(int n) {
  if (globalIndex() < n)
    __syncthreads();
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'globalIndex() < n'
}

__global__ void even(int n) {
  if (globalIndex() < n)
    __syncthreads();
}

// The others only leave, as if they had returned.
__global__ void last(int n) {
  if (globalIndex() < n)
    __syncthreads();
}

__global__ void aligned(int n) {
  if (globalIndex() < n)
    __syncthreads();
  __syncthreads();
}

void launch(int count) {
  assert(count % 256 == 0);
  aligned<<<count / 256, 256>>>(count);
  byGroup<64><<<1, 128>>>();
  ragged<<<4, 256>>>(1000);
  even<<<4, 256>>>(1024);
}

struct Cursor {
  int thread, count;
};

__global__ void inMember(int n) {
  const Cursor at{globalIndex(), n};
  if (at.thread < at.count)
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'at.thread < at.count'
  __syncthreads();
}

__global__ void silent(const int *v, int n, int width) {
  __shared__ int more;
  const int i = globalIndex();
  if (blockIdx.x < n && v[blockIdx.x] > 0)
    __syncthreads();
  if (i / blockDim.x < n)
    __syncthreads();
  if (i / width < n)
    __syncthreads();
  while (more)
    __syncthreads();
  while (__syncthreads_or(v[i] > 0))
    __syncthreads();
  for (int k = v[i]; k < v[i] + 4; ++k)
    __syncthreads();
  const Cursor at{i, n};
  if (at.count > 0)
    __syncthreads();
  for (int k = 0; k < n; ++k) {
    for (int j = 0; j < i; ++j)
      if (v[j] == k)
        break;
    __syncthreads();
  }
  if (i >= n)
    return;
  __syncthreads();
  if (threadIdx.x < 64)
    __syncthreads();
  else
    return;
}
