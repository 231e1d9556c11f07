// RUN: %verdicts %s

__global__ void pairs(float *v) {
  v[2 * threadIdx.x] = 0; // FOUND: this access is out of bounds too
  v[2 * threadIdx.x + 1] = 0;
}

__global__ void clear(float *v, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n && y >= n) // FOUND: along both axes
    return;
  v[y * n + x] = 0;
}

void run() {
  float *v;
  cudaMalloc(&v, 100 * sizeof(float));
  pairs<<<1, 64>>>(v);
  clear<<<1, dim3(16, 16)>>>(v, 10);
  cudaFree(v);
}
