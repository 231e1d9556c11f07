// RUN: %verdicts %s --checks=-*,cuda-index-overflow --config="{CheckOptions: {cuda-tidy.LargeArrays: true}}"
// RUN: cuda-tidy %s --checks=-*,cuda-index-overflow --

__global__ void anySize(float *v, int width) {
  const int row = blockIdx.x;
  v[row * width + threadIdx.x] = 0; // FOUND: on a large grid
}

__global__ void smallLaunch(float *v, int width) {
  const int row = blockIdx.x;
  v[row * width + threadIdx.x] = 0;
}

__global__ void withinBlock(float *v, int width) {
  v[threadIdx.y * width + threadIdx.x] = 0;
}

// The grid is small, however many instances there are.
template <class F> __global__ void each(size_t n, F f) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += blockDim.x * gridDim.x)
    f(i);
}
template <int Blocks = 64, class F> void onDevice(size_t n, F f) {
  each<<<Blocks, 256>>>(n, f);
}

void launch(float *p, int rows, int width, size_t n) {
  anySize<<<rows, 256>>>(p, width);
  smallLaunch<<<1000, 256>>>(p, 256);
  onDevice(n, [=] __device__(size_t i) { p[i] = 0; });
  onDevice(n, [=] __device__(size_t i) { p[i] = 1; });
  onDevice(n, [=] __device__(size_t i) { p[i] = 2; });
  onDevice(n, [=] __device__(size_t i) { p[i] = 3; });
  onDevice(n, [=] __device__(size_t i) { p[i] = 4; });
  onDevice(n, [=] __device__(size_t i) { p[i] = 5; });
  onDevice(n, [=] __device__(size_t i) { p[i] = 6; });
}
