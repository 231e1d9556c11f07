// RUN: %verdicts %s --checks=-*,cuda-out-of-bounds,cuda-grid-coverage,cuda-thread-index,cuda-data-race
// Kernels that look as if they left their arrays, and do not.

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
int ceil_div(int a, int b) { return (a + b - 1) / b; }

__global__ void padded(float *v, int n) { v[INDEX] = n; }
void padding(int n) {
  float *v;
  const int blocks = ceil_div(n, 256);
  cudaMalloc(&v, blocks * 256 * sizeof(float));
  padded<<<blocks, 256>>>(v, n);
  cudaFree(v);
}

__global__ void halo(const float *in, float *out, int n) {
  const int i = INDEX;
  if (i < n)
    out[i] = in[i - 1] + in[i + 1];
}
__global__ void interior(float *v, int n) {
  const int i = INDEX + 1;
  if (i <= n)
    v[i] = 0;
}
__global__ void clamped(const float *in, float *out, int n) {
  const int i = INDEX;
  if (i < n)
    out[i] = in[max(i - 1, 0)] + in[min(i + 1, n - 1)] + in[(i + 1) % n] +
             (i > 0 ? in[i - 1] : 0);
}
__global__ void vectors(float *v, int n) {
  const int i = INDEX;
  if (4 * i + 3 < n)
    reinterpret_cast<float4 *>(v)[i] = {};
  else
    for (int k = 4 * i; k < n; ++k)
      v[k] = 0;
}
template <class F> __global__ void each(int n, F f) {
  for (int i = INDEX; i < n; i += blockDim.x * gridDim.x)
    f(i);
}
void edges(int n) {
  float *in, *out;
  cudaMalloc(&in, (n + 2) * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  halo<<<ceil_div(n, 128), 128>>>(in + 1, out, n);
  interior<<<ceil_div(n, 128), 128>>>(in, n);
  clamped<<<ceil_div(n, 128), 128>>>(out, in, n);
  vectors<<<ceil_div(n, 512), 128>>>(out, n);
  each<<<64, 128>>>(n, [=] __device__(int i) { out[n - 1 - i] = in[i + 2]; });
  cudaFree(in);
  cudaFree(out);
}

__global__ void offsets(int *starts, int rows) {
  const int i = INDEX;
  if (i <= rows)
    starts[i] = 3 * i;
}
__global__ void offsetsInOneMore(int *starts, int rows) {
  const int i = INDEX;
  if (i <= rows)
    starts[i] = 3 * i;
}
__global__ void upToLast(int *v, int last) {
  const int i = INDEX;
  if (i <= last)
    v[i] = 0;
}
__global__ void endsOptional(int *starts, int rows) {
  const int i = INDEX;
  if (i <= rows)
    starts[i] = 0;
}
void sparse(int *given, int rows) {
  offsets<<<ceil_div(rows + 1, 256), 256>>>(given, rows);
  offsetsInOneMore<<<rows / 256 + 1, 256>>>(given, rows);
  upToLast<<<ceil_div(rows, 256), 256>>>(given, rows - 1);
  int *starts;
  cudaMalloc(&starts, 1001 * sizeof(int));
  endsOptional<<<ceil_div(1000, 256), 256>>>(starts, 1000);
  cudaFree(starts);
}

__global__ void apron(const float *in, float *out) {
  __shared__ float tile[128 + 4];
  for (int k = threadIdx.x; k < 132; k += blockDim.x)
    tile[k] = in[blockIdx.x * 128 + k];
  __syncthreads();
  const float *centre = tile + 2 + threadIdx.x;
  out[INDEX] = centre[-2] + centre[2];
}
__global__ void carved(float *v) {
  extern __shared__ char pool[];
  double *sums = reinterpret_cast<double *>(pool);
  short *keys = reinterpret_cast<short *>(sums + blockDim.x);
  sums[threadIdx.x] = keys[threadIdx.x] = 0;
}
__global__ void flattened(float *v) {
  __shared__ float tile[8][16];
  (&tile[0][0])[threadIdx.x] = v[threadIdx.x];
}
__global__ void volume(float *v, int3 size) {
  const int x = INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= size.x || y >= size.y || z >= size.z)
    return;
  v[(z * size.y + y) * size.x + x] = 0;
}
__global__ void border(float *v, int width, int height) {
  const int x = INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  if (x >= width - 1 && y >= height - 1)
    return;
  v[y * width + x] = 0;
}
__global__ void triangle(float *v, int n) {
  const int col = INDEX, row = blockIdx.y;
  if (col <= row)
    v[row * n + col] = 0;
}
__global__ void loadedLength(const float *length, float *v) {
  __shared__ float s[32];
  if (threadIdx.x < *length)
    s[threadIdx.x] = v[threadIdx.x];
}
__global__ void wholeBlocks(float *v, int n) { v[INDEX] = n; }
void shapes(float *given, int n) {
  apron<<<n, 128>>>(given, given + 4096);
  carved<<<1, 64, 64 * (sizeof(double) + sizeof(short))>>>(given);
  loadedLength<<<1, 128>>>(given, given + 1);
  flattened<<<1, 128>>>(given);
  float *v;
  cudaMalloc(&v, 30 * 20 * 10 * sizeof(float));
  volume<<<dim3(4, 3, 3), dim3(8, 8, 4)>>>(v, make_int3(30, 20, 10));
  border<<<dim3(4, 3), dim3(8, 8)>>>(v, 30, 20);
  triangle<<<dim3(2, 50), 32>>>(v, 50);
  cudaFree(v);
  if (n % 256 != 0)
    return;
  wholeBlocks<<<ceil_div(n, 256), 256>>>(given, n);
}
