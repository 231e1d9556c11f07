// What branches and launches say about numbers reaches the checks.
// RUN: %verdicts %s --checks='-*,cuda-byte-count,cuda-missing-sync,cuda-divergent-barrier,thrust-empty-vector-access,thrust-mismatched-range'

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/sort.h>

void sizes(const int *h, int n, int more) {
  int *d;
  cudaMalloc(&d, n * sizeof(int));
  if (more <= 0)
    cudaMemcpy(d, h, (n + more) * sizeof(int), cudaMemcpyHostToDevice);
  if (!more)
    cudaMemset(d, 0, (n + more) * sizeof(int));
  if (more < 5)
    cudaMemset(d, 0, (n + more) * sizeof(int)); // FOUND: cuda-byte-count
  if (more > 0)
    return;
  cudaMemset(d, 0, (n + 2 * more) * sizeof(int));
}

__global__ void optional(float *out, const float *bias, int count) {
  if (bias)
    *out = bias[0];
  if (threadIdx.x < count)
    out[threadIdx.x] = bias[threadIdx.x];
}
__global__ void required(float *out, const float *bias) { *out = bias[0]; }

void empty(float *out) {
  thrust::device_vector<float> none, lacking;
  optional<<<1, 32>>>(out, none.data().get(), none.size());
  required<<<1, 32>>>(out, lacking.data().get()); // FOUND: is empty
}

__global__ void front(float *v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    v[i] = 1;
}
__global__ void back(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  v[n + i] = 1;
}

void halves(int n) {
  float *v;
  cudaMallocHost(&v, 2 * n * sizeof(float));
  front<<<8, 256>>>(v, n);
  for (int i = n; i < 2 * n; ++i)
    v[i] = 2;
  v[2 * n - 1] = 3;
  cudaDeviceSynchronize();
  back<<<(n + 255) / 256, 256>>>(v, n);
  for (int i = 0; i < n; ++i)
    v[i] = 2;
  cudaDeviceSynchronize();
  front<<<8, 256>>>(v, n);
  v[n - 1] = 3; // FOUND: cuda-missing-sync
}

#define TILED(name)                                                            \
  __global__ void name(float *v, int n) {                                      \
    if (blockIdx.x * blockDim.x + threadIdx.x < n)                             \
      __syncthreads();                                                         \
    __syncthreads();                                                           \
  }
TILED(by_product)
TILED(by_block)
TILED(by_test)
TILED(by_grid)
TILED(ragged) // FOUND: only some threads

void tiles(float *v, int n, int block) {
  by_product<<<n, 256>>>(v, n * 256);
  by_block<<<n, block>>>(v, n * block);
  by_grid<<<n / 256, 256>>>(v, n);
  printf("%d", n % 7);
  ragged<<<(n + 255) / 256, 256>>>(v, n);
  if (n % 256 != 0)
    return;
  by_test<<<(n + 255) / 256, 256>>>(v, n);
}

void ranges(bool flag) {
  thrust::device_vector<int> a(4), b(4);
  auto end = b.end();
  end = a.end();
  thrust::sort(a.begin(), end);
  end = b.end();
  thrust::sort(a.begin(), end); // FOUND: a position in 'a' is paired with one in 'b'
  auto begin = b.begin();
  a.swap(b);
  thrust::sort(begin, a.end());
}
