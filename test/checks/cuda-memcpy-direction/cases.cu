// RUN: %check-rule %s cuda-memcpy-direction

#include <vector>

__global__ void fill(float *p) { p[threadIdx.x] = 1; }

void wrong_kinds(std::vector<float> &h, float *unknown) {
  float *d, *e;
  cudaMalloc(&d, 16);
  cudaMalloc(&e, 16);
  cudaMemcpy(d, h.data(), 16, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the destination 'd' is in device memory, but 'cudaMemcpyDeviceToHost' says that it is on the host
  // CHECK-FIXES: cudaMemcpy(d, h.data(), 16, cudaMemcpyHostToDevice);
  fill<<<1, 4>>>(d);
  cudaMemcpy(e, d, 16, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the source 'd' is in device memory, but 'cudaMemcpyHostToDevice' says that it is on the host
  // CHECK-FIXES: cudaMemcpy(e, d, 16, cudaMemcpyDeviceToDevice);
  cudaMemcpyAsync(unknown, d, 16, cudaMemcpyHostToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the source 'd' is in device memory, but 'cudaMemcpyHostToHost' says that it is on the host
  // CHECK-FIXES: cudaMemcpyAsync(unknown, d, 16, cudaMemcpyDefault);
  cudaMemcpy(h.data(), d, 16, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the destination 'h.data()' is in host memory, but 'cudaMemcpyHostToDevice' says that it is on the device
  // CHECK-FIXES: cudaMemcpy(h.data(), d, 16, cudaMemcpyDeviceToHost);
  *unknown = h[0];
}

void operands_swapped() {
  float h[4] = {}, *d;
  cudaMalloc(&d, 16);
  cudaMemcpy(h, d, 16, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the destination 'h' is in host memory, but 'cudaMemcpyHostToDevice' says that it is on the device
  // CHECK-FIXES: cudaMemcpy(d, h, 16, cudaMemcpyHostToDevice);
  fill<<<1, 4>>>(d);
}

static void download(float *to, const float *from) {
  cudaMemcpy(to, from, 16, cudaMemcpyDeviceToHost);
}

void one_wrong_caller() {
  float h[4], *d;
  cudaMalloc(&d, 16);
  download(h, d);
  download(d, h);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the destination 'to' is in device memory, but 'cudaMemcpyDeviceToHost' says that it is on the host
}

// What follows is right.

void right(float *unknown, cudaMemcpyKind kind) {
  float h[4], *d, *managed, *pinned;
  cudaMalloc(&d, 16);
  cudaMallocManaged(&managed, 16);
  cudaMallocHost(&pinned, 16);
  cudaMemcpy(d, h, 16, cudaMemcpyDefault);
  cudaMemcpy(d, h, 16, kind);
  cudaMemcpy(d, managed, 16, cudaMemcpyHostToDevice);
  cudaMemcpy(d, pinned, 16, cudaMemcpyDeviceToDevice);
  cudaMemcpy(unknown, d, 16, cudaMemcpyDefault);
}

// Swapping two pointers on the same side would mend nothing.
void same_side(float *out) {
  float *first, *second;
  cudaMalloc(&first, 16);
  cudaMalloc(&second, 16);
  cudaMemset(first, 0, 16);
  cudaMemcpy(first, second, 16, cudaMemcpyHostToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the destination 'first' is in device memory
  // CHECK-FIXES: cudaMemcpy(first, second, 16, cudaMemcpyDeviceToDevice);
}
