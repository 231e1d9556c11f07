// RUN: %verdicts %s --checks=-*,cuda-out-of-bounds

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define INSIDE(i, n) ((i) <= (n))
int ceil_div(int a, int b) { return (a + b - 1) / b; }

__global__ void tooMany(int *p) { p[INDEX] = 1; } // FOUND: element 100 of 'p', which has 100
__global__ void returns(int *p, int n) {
  const int i = INDEX;
  if (i > n) // UNSAFE: if (i >= n) return; p[i] = 2;
    return;
  p[i] = 2;
}
__global__ void inclusive(int *p, int n) {
  const int i = INDEX;
  if (i <= n) // SAFE: if (i < n) p[i] = 8;
    p[i] = 8;
}
__global__ void byMacro(int *p, int n) {
  const int i = INDEX;
  if (INSIDE(i, n)) // DECLINED: macro
    p[i] = 3;
}
__global__ void strided(int *p, int n) {
  for (int i = INDEX; i <= n; i += blockDim.x * gridDim.x) // UNSAFE: i < n; i +=
    p[i] = 4;
}
__global__ void before(const int *p, int *q) {
  const int i = INDEX;
  q[i] = p[i - 1]; // FOUND: element -1 of 'p', which lies before its start
}
__global__ void wide(int *p) {
  reinterpret_cast<int4 *>(p)[threadIdx.x] = {}; // FOUND: element 25 of 'p', which has 25
}
__global__ void clamped(const int *p, int *q, int n) {
  q[threadIdx.x] = p[min((int)threadIdx.x + 1, n)]; // FOUND: reads element 100
}
struct Span {
  int *data;
  int size;
  __device__ int &operator[](int i) const { return data[i]; }
};
__global__ void member(Span s) {
  if (threadIdx.x < s.size)
    s[threadIdx.x + 1] = 0; // FOUND: element 100 of 's.data'
}
__global__ void byApi(int *p) { p[threadIdx.x] = 5; } // FOUND: element 100
__global__ void byConfig(int *p) { p[threadIdx.x] = 6; } // FOUND: element 100

void sizedByCount(int n) {
  int *p;
  cudaMalloc(&p, n * sizeof(int));
  inclusive<<<ceil_div(n, 64), 64>>>(p, n);
  cudaFree(p);
}

void knownSizes(int *other) {
  int *p;
  cudaMalloc(&p, 100 * sizeof(int));
  tooMany<<<1, 256>>>(p);
  returns<<<ceil_div(100, 64), 64>>>(p, 100);
  byMacro<<<2, 64>>>(p, 100);
  strided<<<2, 32>>>(p, 100);
  before<<<1, 100>>>(p, other);
  wide<<<1, 100>>>(p);
  clamped<<<1, 100>>>(p, other, 100);
  member<<<1, 128>>>({p, 100});
  void *arguments[] = {&p};
  cudaLaunchKernel((void *)byApi, dim3(1), dim3(128), arguments, 0, 0);
  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = 128;
  cudaLaunchKernelEx(&config, byConfig, p);
  cudaFree(p);
}

__constant__ float weights[8];
template <int Size> __global__ void otherSpaces(float *v) {
  __shared__ float tile[Size];
  tile[threadIdx.x] = v[threadIdx.x]; // FOUND: element 128 of 'tile', which has 128
  float own[4];
  for (int k = 0; k < 5; ++k)
    own[k] = 0; // FOUND: element 4 of 'own', which has 4
  v[threadIdx.x] = own[0] + weights[threadIdx.x % 9]; // FOUND: element 8 of 'weights'
}
__global__ void carved(float *v, int n) {
  extern __shared__ float pool[];
  int *keys = reinterpret_cast<int *>(pool + n);
  if (threadIdx.x < n)
    keys[threadIdx.x] = v[threadIdx.x]; // FOUND: of 'pool'
}
__global__ void unguarded(float *v, int n) {
  v[INDEX] = n; // FOUND: the grid is rounded up and nothing tests the index
}
__global__ void oneMore(float *v, int n) {
  const int i = INDEX;
  if (i <= n) // UNSAFE: if (i < n) v[i] = 7;
    v[i] = 7;
}
__global__ void pastRow(float *v, int width, int height) {
  const int col = INDEX, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col <= width && row < height) // UNSAFE: col < width && row
    v[row * width + col] = 0;
}
__global__ void joined(float *v, int width, int height) {
  const int col = INDEX, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col >= width && row >= height) // FOUND: out of range along both axes
    return;
  v[row * width + col] = 0;
}
__global__ void either(float *v, int width, int height) {
  const int col = INDEX, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < width || row < height) // FOUND: out of range along both axes
    v[row * width + col] = 0;
}
__global__ void earlyRead(const float *in, float *out, int n) {
  const int i = INDEX;
  const float x = in[i]; // DECLINED: the test cannot simply move up
  if (i < n)
    out[i] = x;
}
__global__ void barrierBetween(const float *in, float *out, int n) {
  const int i = INDEX;
  const float x = in[i]; // DECLINED: the test cannot simply move up
  __syncthreads();
  if (i >= n)
    return;
  out[i] = x;
}

void openSizes(float *v, int n) {
  otherSpaces<128><<<1, 256>>>(v);
  carved<<<1, 256, n * sizeof(float)>>>(v, n);
  unguarded<<<ceil_div(n, 256), 256>>>(v, n);
  oneMore<<<(n + 255) / 256, 256>>>(v, n);
}
