// RUN: %check-on-gpu %s

#include <cmath>
#include <cstdio>

__global__ void bump(int *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] += 1;
}

__global__ void bumpImage(int *v, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    v[y * width + x] += 1;
}

int main() {
  const int width = 50, height = 20, n = width * height;
  int *v;
  cudaMallocManaged(&v, n * sizeof(int));
  cudaMemset(v, 0, n * sizeof(int));
  bump<<<n / 256, 256>>>(v, n);
  bump<<<std::ceil(n / 128), 128>>>(v, n);
  const dim3 block(16, 16);
  const dim3 grid(width / block.x, height / block.y);
  bumpImage<<<grid, block>>>(v, width, height);
  cudaDeviceSynchronize();
  int sum = 0;
  for (int i = 0; i < n; ++i)
    sum += v[i];
  std::printf("%d\n", sum);
  cudaFree(v);
}

// CHECK: 3000
