// RUN: %verdicts %s --checks=-*,cuda-uninitialized-memory

__global__ void neverCleared(const unsigned char *in, int *out) {
  __shared__ int count;
  atomicAdd(&count, in[threadIdx.x]); // FOUND: 'count'
  __syncthreads();
  out[threadIdx.x] = count;
}
__global__ void accumulates(float *v) {
  __shared__ float sums[128];
  sums[threadIdx.x] += v[threadIdx.x]; // FOUND: 'sums'
}
__global__ void otherHalf(float *v) {
  __shared__ float s[256];
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = s[threadIdx.x + 128]; // FOUND: 's'
}

// All that follows is correct.

__global__ void clearedByOne(int *out) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  __syncthreads();
  atomicAdd(&count, out[threadIdx.x]);
}
__global__ void clearedByLoop(float *v, int n) {
  extern __shared__ float bins[];
  for (int k = threadIdx.x; k < n; k += blockDim.x)
    bins[k] = 0;
  __syncthreads();
  v[threadIdx.x] = bins[n - 1];
}
__global__ void setAsVectors(float *v) {
  __shared__ __align__(16) float s[512];
  reinterpret_cast<float4 *>(s)[threadIdx.x] = {};
  __syncthreads();
  v[threadIdx.x] = s[511 - threadIdx.x];
}
__global__ void setByExchange(int *v) {
  __shared__ int s[128];
  atomicExch(&s[threadIdx.x], 1);
  v[threadIdx.x] = s[threadIdx.x];
}
__global__ void setByMemset(float *v) {
  __shared__ float s[128];
  if (threadIdx.x == 0)
    memset(s, 0, sizeof s);
  __syncthreads();
  v[threadIdx.x] = s[threadIdx.x];
}

void launch(const unsigned char *in, int *out, float *v, int n) {
  neverCleared<<<1, 128>>>(in, out);
  accumulates<<<1, 128>>>(v);
  otherHalf<<<1, 128>>>(v);
  clearedByOne<<<1, 128>>>(out);
  clearedByLoop<<<1, 128, n * sizeof(float)>>>(v, n);
  setAsVectors<<<1, 128>>>(v);
  setByExchange<<<1, 128>>>(out);
  setByMemset<<<1, 128>>>(v);
}
