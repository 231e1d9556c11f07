// RUN: %check-rule %s cuda-byte-count

#include <typeinfo>
#include <vector>

constexpr cudaMemcpyKind Up = cudaMemcpyHostToDevice;

__global__ void fill(float *p, int n) {
  int i = threadIdx.x;
  if (i < n)
    p[i] = 1;
}

void size_of_pointer(const float *h, int n) {
  float *d;
  cudaMalloc(&d, n * sizeof(float));
  cudaMemcpy(d, h, sizeof(h), Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'sizeof(h)' is the size of a pointer, but cudaMemcpy works on 'float' here, so it gets the wrong number of bytes
  // CHECK-FIXES: cudaMemcpy(d, h, n * sizeof(float), Up);
  cudaMemset(d, 0, n * sizeof(d));
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'sizeof(d)' is the size of a pointer, but cudaMemset works on 'float' here, so it gets the wrong number of bytes
  // CHECK-FIXES: cudaMemset(d, 0, n * sizeof(float));
}

void other_type(const double *h, int n) {
  double *d;
  cudaMalloc(&d, sizeof(float) * n);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'sizeof(float)' is the size of 'float', but cudaMalloc works on 'double' here, so it gets the wrong number of bytes
  // CHECK-FIXES: cudaMalloc(&d, sizeof(double) * n);
  cudaMemcpy(d, h, n * sizeof(double), Up);
}

void pointer_table(int n) {
  float **rows;
  cudaMalloc(&rows, n * sizeof(float));
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning: 'sizeof(float)' is the size of 'float', but cudaMalloc works on 'float *' here, so it gets the wrong number of bytes
  // CHECK-FIXES: cudaMalloc(&rows, n * sizeof(float *));
}

void counts(const std::vector<int> &v, int *d, const float *h, int rows, int cols) {
  cudaMemcpy(d, v.data(), v.size(), Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:27: warning: 'v.size()' counts elements, but cudaMemcpy takes bytes, and each 'int' has 4
  // CHECK-FIXES: cudaMemcpy(d, v.data(), v.size() * sizeof(int), Up);
  float *a, *b, *c;
  cudaMalloc(&a, rows * cols * sizeof(float));
  cudaMemcpy(a, h, rows * cols, Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'rows * cols' counts elements, but cudaMemcpy takes bytes, and each 'float' has 4
  // CHECK-FIXES: cudaMemcpy(a, h, rows * cols * sizeof(float), Up);
  cudaMalloc(&b, rows);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'rows' counts elements, but cudaMalloc takes bytes, and each 'float' has 4
  // CHECK-FIXES: cudaMalloc(&b, rows * sizeof(float));
  fill<<<1, 32>>>(b, rows);
  cudaMalloc(&c, cols);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'cols' counts elements, but cudaMalloc takes bytes, and each 'float' has 4
  // CHECK-FIXES: cudaMalloc(&c, cols * sizeof(float));
  cudaMemcpy(c, h, cols * sizeof(float), Up);
}

void overruns(const float *h, int n) {
  float small[4], *d;
  cudaMalloc(&d, n * sizeof(float));
  cudaMemcpy(d, h, (n + 1) * sizeof(float), Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMemcpy writes past the end of 'd'
  cudaMemcpy(small, d, 8 * sizeof(float), cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMemcpy writes past the end of 'small': 32 bytes, where there are 16
  cudaMemcpy(d, h, n * sizeof(double), Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMemcpy writes past the end of 'd'
  // CHECK-FIXES: cudaMemcpy(d, h, n * sizeof(float), Up);
}

__constant__ float weights[4];

void other_calls(float *d, size_t pitch, const float *h, int width) {
  cudaMemcpy2D(d, pitch, h, width * sizeof(float), width, 2, Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'width' counts elements
  cudaMemcpyToSymbol(weights, h, 8 * sizeof(float));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: cudaMemcpyToSymbol goes past the end of 'weights'
}

// What follows is right.

void right(const float *h, size_t bytes, int n, const std::vector<char> &text) {
  float *d, **table, one;
  float2 *pairs;
  double *wide;
  char *raw;
  cudaMalloc(&d, bytes);
  cudaMemcpy(d, h, bytes, Up);
  cudaMemcpy(&one, d + n, 4, cudaMemcpyDeviceToHost);
  cudaMalloc(&table, n * sizeof(d));
  cudaMemcpy(table, &d, sizeof(d), Up);
  cudaMalloc(&pairs, 2 * n * sizeof(float));
  cudaMalloc(&wide, 2 * n * sizeof(float));
  cudaMalloc(&raw, text.size());
  cudaMemcpy(raw, text.data(), text.size(), Up);
  for (int i = 0; i < n; ++i)
    cudaMemcpy(pairs + i, h, sizeof(float2), Up);
}

void in_four_chunks(int *h) {
  int *d, bytes = 64 * sizeof(int);
  cudaMalloc(&d, bytes);
  cudaMemcpy(d, h, bytes / 4, Up);
}

template <typename Real> void chosen_by_type(const void *h) {
  void *d;
  cudaMalloc(&d, sizeof(Real));
  if (typeid(Real) == typeid(double))
    cudaMemcpy(d, h, sizeof(double), Up);
}
template void chosen_by_type<float>(const void *);
