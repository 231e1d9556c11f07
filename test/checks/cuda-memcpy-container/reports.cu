// RUN: %check-rule %s cuda-memcpy-container --any-fixes

#include <memory>
#include <thrust/device_vector.h>
#include <vector>

using Floats = std::vector<float>;
constexpr cudaMemcpyKind Up = cudaMemcpyHostToDevice;
__constant__ float coefficients[4];

void upload(void *to, const void *from, size_t bytes) {
  cudaMemcpy(to, from, bytes, Up);
}

template <class C> void upload_all(void *to, const C &from) {
  cudaMemcpy(to, &from, sizeof(C), Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: cudaMemcpy reads the std::vector object named 'from', not its elements [cuda-memcpy-container]
}

void objects(float *d, Floats &h, thrust::device_vector<float> &v) {
  cudaMemcpy(d, &h, 16, Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: cudaMemcpy reads the std::vector object named 'h', not its elements [cuda-memcpy-container]
  cudaMemcpy(d, h, 16, Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: cudaMemcpy reads the std::vector object named 'h', not its elements [cuda-memcpy-container]
  cudaMemcpyAsync((void *)&h, d, 16, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: cudaMemcpyAsync overwrites the std::vector object named 'h', not its elements [cuda-memcpy-container]
  cudaMemcpyToSymbol(coefficients, std::addressof(h), 16);
  // CHECK-MESSAGES: :[[@LINE-1]]:36: warning: cudaMemcpyToSymbol reads the std::vector object named 'h', not its elements [cuda-memcpy-container]
  cudaMemset(&v, 0, 16);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMemset overwrites the thrust::device_vector object named 'v', not its elements [cuda-memcpy-container]
  cudaMalloc((void **)&v, 16);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMalloc overwrites the thrust::device_vector object named 'v', not its elements [cuda-memcpy-container]
  upload(d, &h, 16);
  // CHECK-MESSAGES: :[[@LINE-1]]:13: warning: cudaMemcpy reads the std::vector object named 'h', not its elements [cuda-memcpy-container]
  upload_all(d, h);
  const void *from = &h;
  cudaMemcpy(d, from, 16, Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: cudaMemcpy reads the std::vector object named 'h', not its elements [cuda-memcpy-container]
}

void sizes(float *d, Floats &h) {
  cudaMemcpy(d, h.data(), sizeof h, Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:27: warning: 'sizeof h' is the size of a std::vector object, not of its elements, so cudaMemcpy gets the wrong number of bytes [cuda-memcpy-container]
  const size_t bytes = sizeof(Floats);
  cudaMemset(d, 0, bytes);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'sizeof(Floats)' is the size of a std::vector object, not of its elements, so cudaMemset gets the wrong number of bytes [cuda-memcpy-container]
}

struct Mesh {
  Floats xs;
};
__global__ void first(Mesh *mesh, size_t *out) { *out = sizeof(mesh->xs); }

void member(Mesh *d, Mesh &mesh) {
  cudaMemcpy(d, &mesh, sizeof(Mesh), Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMemcpy copies the std::vector 'xs' without its elements [cuda-memcpy-container]
}
