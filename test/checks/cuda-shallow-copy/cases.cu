// RUN: %check-rule %s cuda-shallow-copy

#include <vector>

struct Span {
  float *values;
  const char *label;
  int n;
};
__global__ void by_value(Span s) { s.values[threadIdx.x] = 1; }
__global__ void by_pointer(const Span *s) { s->values[threadIdx.x] = 1; }
__global__ void rows(float **table) { table[blockIdx.x][threadIdx.x] = 1; }

void argument(std::vector<float> &v) {
  by_value<<<1, 4>>>({v.data(), "v", 4});
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: '{v.data(), "v", 4}' reaches the GPU with its member 'values' still pointing at host memory, which cannot be used there
}

void copied() {
  Span host, *device;
  host.values = new float[4];
  cudaMalloc(&device, sizeof(Span));
  cudaMemcpy(device, &host, sizeof(Span), cudaMemcpyHostToDevice);
  by_pointer<<<1, 4>>>(device);
  // CHECK-MESSAGES: :[[@LINE-1]]:24: warning: 'device' reaches the GPU with its member 'values' still pointing at host memory, which cannot be used there
}

void managed_outside_only() {
  Span *s;
  cudaMallocManaged(&s, sizeof(Span));
  s->values = static_cast<float *>(malloc(16));
  by_pointer<<<1, 4>>>(s);
  // CHECK-MESSAGES: :[[@LINE-1]]:24: warning: 's' reaches the GPU with its member 'values' still pointing at host memory, which cannot be used there
}

void table(int n) {
  std::vector<float *> host;
  for (int i = 0; i < n; ++i)
    host.push_back(new float[4]);
  float **device;
  cudaMalloc(&device, n * sizeof(float *));
  cudaMemcpy(device, host.data(), n * sizeof(float *), cudaMemcpyHostToDevice);
  rows<<<n, 4>>>(device);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'device' reaches the GPU with a pointer in it still pointing at host memory, which cannot be used there
}

// What follows is right.

void deep_copy(float *on_device) {
  Span host{new float[4], "only the host reads this", 4}, *device;
  Span staged = host;
  staged.values = on_device;
  by_value<<<1, 4>>>(staged);
  cudaMalloc(&device, sizeof(Span));
  cudaMemcpy(device, &host, sizeof(Span), cudaMemcpyHostToDevice);
  cudaMemcpy(&device->values, &on_device, sizeof(float *), cudaMemcpyHostToDevice);
  by_pointer<<<1, 4>>>(device);
}
