// RUN: %check-rule %s cuda-uninitialized-memory

__global__ void add(int *sum) { atomicAdd(sum, 1); }
__global__ void grow(float *v) { v[threadIdx.x] += 1; }
__global__ void copy(float *to, const float *from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void reset_first(int *sum) {
  if (threadIdx.x == 0)
    *sum = 0;
  __syncthreads();
  atomicAdd(sum, 1);
}
__global__ void unseen(float *v);

void faults(float *h, int n) {
  int *sum;
  float *a, *b, *c;
  cudaMalloc(&sum, sizeof(int));
  // CHECK-FIXES: cudaMemset(sum, 0, sizeof(int));
  cudaMalloc(&a, n * sizeof(float));
  // CHECK-FIXES: cudaMemset(a, 0, n * sizeof(float));
  cudaMalloc(&b, n * sizeof(float));
  cudaMalloc(&c, n * sizeof(float));
  add<<<1, 4>>>(sum);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: nothing has been written to the memory at 'sum', so what is read from it is arbitrary
  grow<<<1, 4>>>(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: nothing has been written to the memory at 'a', so what is read from it is arbitrary
  copy<<<1, 4>>>(a, b);
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning: nothing has been written to the memory at 'b', so what is read from it is arbitrary
  cudaMemcpy(h, c, 4, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: nothing has been written to the memory at 'c', so what is read from it is arbitrary
}

// What follows is right.

void right(const float *h, void (*prepare)(float *)) {
  int *sum;
  float *a, *b, *c, *d;
  cudaMalloc(&sum, 4);
  cudaMalloc(&a, 16);
  cudaMalloc(&b, 16);
  cudaMalloc(&c, 16);
  cudaMalloc(&d, 16);
  reset_first<<<1, 4>>>(sum);
  cudaMemcpy(a, h, 16, cudaMemcpyHostToDevice);
  copy<<<1, 4>>>(b, a);
  unseen<<<1, 4>>>(c);
  prepare(d);
  grow<<<1, 4>>>(b);
  grow<<<1, 4>>>(c);
  grow<<<1, 4>>>(d);
}

__global__ void blend(float *to, float beta) { *to = beta == 0 ? 1 : beta * *to; }
__global__ void split(float *whole) { sincosf(1, whole, &whole[1]); }

void written_in_other_ways(float beta) {
  float *a, *b;
  cudaMalloc(&a, 16);
  cudaMalloc(&b, 16);
  blend<<<1, 1>>>(a, beta);
  split<<<1, 1>>>(b);
  grow<<<1, 2>>>(b);
}
