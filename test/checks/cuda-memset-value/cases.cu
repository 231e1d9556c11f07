// RUN: %check-rule %s cuda-memset-value

#include <climits>

void values(float *f, int *d, int n, float start) {
  cudaMemset(f, 1.5f, n * sizeof(float));
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: cudaMemset repeats one byte, so the elements will not be '1.5f'
  // CHECK-FIXES: thrust::fill_n(thrust::device, f, n, 1.5f);
  cudaMemset(f, start, sizeof(float));
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: cudaMemset repeats one byte, so the elements will not be 'start'
  // CHECK-FIXES: thrust::fill_n(thrust::device, f, 1, start);
  cudaMemset(d, 1, sizeof(int) * n);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: cudaMemset repeats one byte, so the elements will not be '1'
  // CHECK-FIXES: thrust::fill_n(thrust::device, d, n, 1);
  cudaMemset(d, INT_MAX, n * 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: cudaMemset repeats one byte, so the elements will not be 'INT_MAX'
  // CHECK-FIXES: thrust::fill_n(thrust::device, d, (n * 4) / sizeof(*d), INT_MAX);
  cudaMemsetAsync(d, 1000, n * sizeof(int));
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: cudaMemsetAsync repeats one byte, so the elements will not be '1000'
  // CHECK-FIXES: thrust::fill_n(thrust::cuda::par_nosync, d, n, 1000);
}

void swapped(int *d, size_t bytes) {
  cudaMemset(d, bytes, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: cudaMemset takes the value first and then the size, so it takes '0' for the number of bytes
  // CHECK-FIXES: cudaMemset(d, 0, bytes);
}

// What follows is right.

void right(float *f, int *d, char *text, bool *flags, size_t bytes, int byte) {
  cudaMemset(f, 0.0f, bytes);
  cudaMemset(d, -1, bytes);
  cudaMemset(d, 0xFFFFFFFF, bytes);
  cudaMemset(d, 0x3f, bytes);
  cudaMemset(d, 127, bytes);
  cudaMemset(d, byte, bytes);
  cudaMemset(text, 'a', bytes);
  cudaMemset(flags, 1, bytes);
  cudaMemset(d, 1, 1);
}
