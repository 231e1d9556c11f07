// RUN: %check-rule %s cuda-host-pointer-in-kernel

#include <thrust/device_vector.h>
#include <thrust/for_each.h>
#include <vector>

__global__ void scale(float *out, const float *in, int n) {
  int i = threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
}
__global__ void count(int *total) { atomicAdd(total, 1); }
__global__ void gather(float *const *rows) { rows[0][0] = rows[1][0]; }
__global__ void elsewhere(float *values);
__global__ void by_reference(int &total) { total = 1; }

void vector_input(float *out, const std::vector<float> &in) {
  scale<<<1, 32>>>(out, in.data(), 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:25: warning: 'in.data()' points to host memory, which 'scale' cannot reach on the GPU
  // CHECK-FIXES: thrust::device_vector<float> in_device(in.begin(), in.end());
  // CHECK-FIXES: scale<<<1, 32>>>(out, thrust::raw_pointer_cast(in_device.data()), 4);
}

void array_output(const float *in) {
  float result[4];
  scale<<<1, 32>>>(result, in, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'result' points to host memory, which 'scale' cannot reach on the GPU
  // CHECK-FIXES: thrust::device_vector<float> result_device(std::begin(result), std::end(result));
  // CHECK-FIXES: scale<<<1, 32>>>(thrust::raw_pointer_cast(result_device.data()), in, 4);
  // CHECK-FIXES: thrust::copy(result_device.begin(), result_device.end(), result);
}

int scalar() {
  int total = 0;
  count<<<1, 32>>>(&total);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: '&total' points to host memory, which 'count' cannot reach on the GPU
  // CHECK-FIXES: thrust::device_vector<int> total_device(1, total);
  // CHECK-FIXES: count<<<1, 32>>>(thrust::raw_pointer_cast(total_device.data()));
  // CHECK-FIXES: thrust::copy(total_device.begin(), total_device.end(), &total);
  by_reference<<<1, 1>>>(total);
  // CHECK-MESSAGES: :[[@LINE-1]]:26: warning: 'total' is in host memory, which 'by_reference' cannot reach on the GPU
  return total;
}

void has_a_device_copy(float *out) {
  float *host = new float[4], *device;
  cudaMalloc(&device, 16);
  cudaMemcpy(device, host, 16, cudaMemcpyHostToDevice);
  scale<<<1, 32>>>(out, host, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:25: warning: 'host' points to host memory, which 'scale' cannot reach on the GPU
  // CHECK-FIXES: scale<<<1, 32>>>(out, device, 4);
  cudaFree(device);
}

void table(thrust::device_vector<float> &a, thrust::device_vector<float> &b) {
  float *rows[] = {a.data().get(), b.data().get()};
  gather<<<1, 1>>>(rows);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'rows' points to host memory, which 'gather' cannot reach on the GPU
  // CHECK-FIXES: thrust::device_vector<float *> rows_device(std::begin(rows), std::end(rows));
  // CHECK-FIXES: gather<<<1, 1>>>(thrust::raw_pointer_cast(rows_device.data()));
}

template <typename T> static void start(T *values) {
  elsewhere<<<1, 1>>>(values);
  // CHECK-MESSAGES: :[[@LINE-1]]:23: warning: 'values' points to host memory, which 'elsewhere' cannot reach on the GPU
}
void through_helper() { start(static_cast<float *>(malloc(16))); }

void captured(thrust::device_vector<int> &v, std::vector<int> &weights) {
  const int *w = weights.data();
  thrust::for_each(v.begin(), v.end(), [=] __device__(int &x) { x *= w[0]; });
  // CHECK-MESSAGES: :[[@LINE-1]]:40: warning: this lambda captures an address in host memory, which it cannot reach on the GPU
}

// What follows is right.

__global__ void ignores(const float *unused, bool use) {
  if (use)
    printf("%f", *unused);
}

void reachable(float *unknown) {
  float *pinned, *managed;
  cudaMallocHost(&pinned, 16);
  cudaMallocManaged(&managed, 16);
  scale<<<1, 32>>>(managed, pinned, 4);
  scale<<<1, 32>>>(unknown, unknown, 4);
  float local[1];
  ignores<<<1, 1>>>(local, false);
  cudaFree(managed);
  cudaFreeHost(pinned);
}

struct Managed {
  void *operator new(size_t);
  int total;
};
void own_allocator() { count<<<1, 1>>>(&(new Managed)->total); }
