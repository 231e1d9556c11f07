// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void fill(int *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    v[i] = 1;
}

__global__ void twice(const int *in, int *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int x = in[i];
  if (i >= n)
    return;
  out[i] = 2 * x;
}

__global__ void bump(int *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n)
    return;
  v[i] += 1;
}

__global__ void count(int *cells, int width, int height) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col <= width && row < height)
    atomicAdd(&cells[row * width + col], 1);
}

void bumpFirst(int *v, int n) { bump<<<(n + 31) / 32, 32>>>(v, n); }

int main() {
  int *in, *out;
  cudaMallocManaged(&in, 100 * sizeof(int));
  cudaMallocManaged(&out, 100 * sizeof(int));
  fill<<<1, 128>>>(in, 100);
  twice<<<1, 128>>>(in, out, 100);
  bumpFirst(out, 50);
  count<<<1, dim3(16, 16)>>>(out, 10, 5);
  cudaDeviceSynchronize();
  int sum = 0;
  for (int i = 0; i < 100; ++i)
    sum += out[i];
  std::printf("%d\n", sum);
  cudaFree(in);
  cudaFree(out);
}

// CHECK: 300
