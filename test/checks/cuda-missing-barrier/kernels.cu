// RUN: %verdicts %s --checks=-*,cuda-missing-barrier,cuda-data-race

__global__ void neighbour(int *o) {
  __shared__ int s[512];
  s[threadIdx.x] = 1;
  o[threadIdx.x] = s[threadIdx.x + 1]; // FOUND: 's' is read here
}
__global__ void symbolic(int *o, int w) {
  __shared__ int s[512];
  s[w + threadIdx.x] = 1;
  o[threadIdx.x] = s[w + threadIdx.x + 1]; // FOUND: 's' is read here
}
__global__ void shiftInPlace(int *o) {
  o[threadIdx.x] = o[threadIdx.x + 1]; // FOUND: 'o'
}
__global__ void twoWrites(int *o) {
  __shared__ int s[512];
  s[threadIdx.x] = 1;
  s[threadIdx.x + 1] = 2; // FOUND: 's' is written here
  __syncthreads();
  o[threadIdx.x] = s[threadIdx.x];
}
__global__ void globalScratch(int *scratch, int *o) {
  int *mine = scratch + blockIdx.x * 128;
  mine[threadIdx.x] = threadIdx.x;
  o[blockIdx.x * 128 + threadIdx.x] = mine[127 - threadIdx.x]; // SAFE: __syncthreads(); o[blockIdx.x * 128
}
__global__ void carved(int *o) {
  extern __shared__ float pool[];
  int *keys = reinterpret_cast<int *>(pool + blockDim.x);
  keys[threadIdx.x] = o[threadIdx.x];
  pool[threadIdx.x] = 0;
  o[threadIdx.x] = keys[blockDim.x - 1 - threadIdx.x]; // SAFE: __syncthreads(); o[threadIdx.x] = keys
}
__global__ void warpTail(int *v) {
  __shared__ int s[128];
  const int t = threadIdx.x;
  s[t] = v[t];
  __syncthreads();
  if (t < 32) {
    s[t] += s[t + 16]; // FOUND: no barrier or __syncwarp
    s[t] += s[t + 8];
    s[t] += s[t + 4];
    s[t] += s[t + 2];
    s[t] += s[t + 1];
  }
}

// All that follows is correct.

__global__ void carvedApart(int *o) {
  extern __shared__ float pool[];
  int *keys = reinterpret_cast<int *>(pool + blockDim.x);
  pool[threadIdx.x] = o[threadIdx.x];
  __syncthreads();
  keys[threadIdx.x] = pool[blockDim.x - 1 - threadIdx.x];
}
__global__ void inAssembly(int *o) {
  __shared__ int s[128];
  s[threadIdx.x] = o[threadIdx.x];
  asm volatile("bar.sync 0;");
  o[threadIdx.x] = s[127 - threadIdx.x];
}
__global__ void swappedBuffers(int *o, int rounds) {
  __shared__ int a[128], b[128];
  int *from = a, *to = b;
  from[threadIdx.x] = o[threadIdx.x];
  for (int k = 0; k < rounds; ++k) {
    __syncthreads();
    to[threadIdx.x] = from[(threadIdx.x + 1) % 128];
    int *kept = from;
    from = to;
    to = kept;
  }
  o[threadIdx.x] = from[threadIdx.x];
}
__global__ void bitonic(int *o) {
  __shared__ int s[128];
  const int t = threadIdx.x;
  s[t] = o[t];
  for (int k = 2; k <= 128; k *= 2)
    for (int j = k / 2; j > 0; j /= 2) {
      __syncthreads();
      if ((t ^ j) > t && (s[t] > s[t ^ j]) == !(t & k)) {
        const int kept = s[t];
        s[t] = s[t ^ j];
        s[t ^ j] = kept;
      }
    }
}

void launch(int *p, int *q, int n) {
  globalScratch<<<4, 128>>>(p, q);
  carved<<<1, 128, 1024>>>(p);
  warpTail<<<1, 128>>>(p);
  carvedApart<<<1, 128, 1024>>>(p);
  inAssembly<<<1, 128>>>(p);
  swappedBuffers<<<1, 128>>>(p, n);
  bitonic<<<1, 128>>>(p);
}
