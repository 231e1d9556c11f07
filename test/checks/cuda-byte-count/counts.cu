// RUN: %verdicts %s --checks=-*,cuda-byte-count
// The buffer's allocation is not in sight, but other code shows a count.

#include <cstdlib>
#include <vector>

constexpr cudaMemcpyKind Up = cudaMemcpyHostToDevice;

__global__ void scale(float *p, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < length)
    p[i] *= 2;
}

void bound_in_kernel(float *d, int n) {
  cudaMemset(d, 0, n); // UNSAFE: (d, 0, n * sizeof(float))
  scale<<<(n + 31) / 32, 32>>>(d, n);
}

void bound_on_host(double *d, double *h, int n) {
  for (int i = 0; i < n; ++i)
    h[i] = i;
  cudaMemcpy(d, h, n, Up); // FOUND: 'n' goes into a number of 'double' elements here
}

void times_sizeof(float *d, int *e, int rows, int cols) {
  cudaMemset(d, 0, sizeof(float) * rows * cols);
  cudaMemset(e, 0, cols * 3 * rows); // UNSAFE: cols * 3 * rows * sizeof(int)
  cudaMemset(e, 0, rows + 1); // UNSAFE: (rows + 1) * sizeof(int)
}

void offset(double *d, const double *from, int n) {
  cudaMemcpy(d, from + 2 * n, n, cudaMemcpyDeviceToDevice); // FOUND: 'n' counts elements
}

#define TAPS 32
#define CELLS (1 << 8)
__constant__ float taps[TAPS];
__constant__ float grid[CELLS][TAPS];

void macros(const float *h, const float (*rows)[TAPS]) {
  cudaMemcpyToSymbol(taps, h, TAPS); // UNSAFE: TAPS * sizeof(float)
  cudaMemcpyToSymbol(grid, rows, CELLS * TAPS); // UNSAFE: CELLS * TAPS * sizeof(float)
  cudaMemcpyToSymbol(taps, h, 32);
}

template <typename T> class Buffer {
  T *elements;
  size_t length, room;

public:
  explicit Buffer(size_t n) : length(n), room(n * sizeof(T)) { cudaMalloc(&elements, room); }
  T *data() { return elements; }
  size_t extent() const { return length; }
  size_t size() const { return room; }
};

void own_class(Buffer<float> &values) {
  cudaMemset(values.data(), 0, values.extent()); // UNSAFE: values.extent() * sizeof(float)
  cudaMemset(values.data(), 0, values.size());
  Buffer<float> other(1);
}

void other_vector(float *d, const std::vector<double> &v, const std::vector<char> &raw) {
  cudaMemset(d, 0, v.size()); // FOUND: 'v.size()' counts elements
  cudaMemset(d, 0, raw.size());
}

void constants(double *d, const double *h) {
  cudaMemcpy(d, h, 9, Up); // FOUND: 9 bytes would end in the middle of an element
  float some[16] = {};
  cudaMemcpy(d, h, 24, Up);
  cudaMemcpyToSymbol(taps, some, 16); // FOUND: 'some' has 16 elements
}

void one_variable(float *d, float *e, int n) {
  const size_t size = n; // UNSAFE: size = n * sizeof(float);
  cudaMemset(d, 0, size);
  cudaMemset(e, 0, size);
  scale<<<1, 32>>>(d, n);
}

static void clear_and_scale(float *d, int n) {
  cudaMemset(d, 0, n); // FOUND: 'n' counts elements
  scale<<<1, 32>>>(d, n);
}
static void clear(float *d, size_t size) { cudaMemset(d, 0, size); }

void wrappers(float *d, int n) {
  clear_and_scale(d, n);
  clear(d, n); // UNSAFE: clear(d, n * sizeof(float))
}

void thousands(float *d, int n) {
  n *= 1000;
  cudaMemset(d, 0, n); // FOUND: 'n' counts elements
  scale<<<1, 32>>>(d, n);
}

template <typename T> void reset(T *d, int n) {
  std::vector<T> copy(n);
  cudaMemset(d, 0, n); // UNSAFE: n * sizeof(T)
}
template void reset(float *, int);
template void reset(double *, int);
