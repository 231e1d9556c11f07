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
  if (n % 256 != 0)
    return;
  by_test<<<(n + 255) / 256, 256>>>(v, n);
}

void no_tiles(float *v, int n) {
  printf("%d", n % 256);
  if (n % 4 != 0 || (n & 0x40000000))
    return;
  ragged<<<(n + 255) / 256, 256>>>(v, n);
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

TILED(by_odd_block)
TILED(by_long_product)
TILED(by_padding)
TILED(by_mask)
TILED(by_trimming)
TILED(by_quotient)
TILED(by_choice)
TILED(by_partial_test)

void more_tiles(float *v, int a, int b, int c, int d, int e) {
  by_odd_block<<<a, 48>>>(v, a * 48);
  by_long_product<<<a * b, d>>>(v, d * a * b);
  by_padding<<<64, 256>>>(v, b + (256 - b % 256));
  by_mask<<<64, 256>>>(v, (a + 255) & ~255);
  by_trimming<<<64, 256>>>(v, b - b % 256);
  by_choice<<<64, 256>>>(v, a ? d * 256 : d * 512);
  if (c / 256 * 256 != c || (e > 256 && e % 256))
    return;
  by_quotient<<<64, 256>>>(v, c);
  by_partial_test<<<64, 256>>>(v, e);
}

__global__ void inner(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i != 0 && i < n - 1)
    v[i] = 1;
}

float edges(int n, int k) {
  float *v, sum = 0;
  cudaMallocHost(&v, n * sizeof(float));
  front<<<8, 256>>>(v, k);
  for (int i = n - 1; i >= k; --i)
    sum += v[i];
  for (int row = 0; row < 4; ++row)
    for (size_t i = k; i < n; ++i)
      sum += v[i];
  cudaDeviceSynchronize();
  inner<<<8, 256>>>(v, n);
  sum += v[0] + v[n - 1];
  for (int i = 0; i < n; ++i)
    sum += v[i]; // FOUND: cuda-missing-sync
  return sum;
}

__global__ void divides(float *v, size_t size) {
  size /= sizeof(float);
  const size_t i = threadIdx.x;
  if (i < size)
    v[i] = 0;
}
__global__ void scales(float *v, size_t size) {
  for (size_t i = 0; i < size; ++i)
    if ((i + 1) * sizeof(float) <= size)
      v[i] = 0;
}

void bounds_in_bytes(size_t n, size_t given) {
  const size_t bytes = n * sizeof(float);
  float *a, *b;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, given);
  divides<<<1, 256>>>(a, bytes);
  scales<<<1, 1>>>(a, bytes);
  scales<<<1, 1>>>(b, given);
}
