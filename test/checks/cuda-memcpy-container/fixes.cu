// RUN: %check-rule %s cuda-memcpy-container

#include <thrust/device_vector.h>
#include <vector>

constexpr cudaMemcpyKind Up = cudaMemcpyHostToDevice;

void objects(std::vector<int> &h, thrust::device_vector<int> &v) {
  cudaMemcpy(&v, &h, sizeof(h), Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMemcpy overwrites the thrust::device_vector object
  // CHECK-FIXES: cudaMemcpy(thrust::raw_pointer_cast(v.data()), h.data(), h.size() * sizeof(int), Up);
}

void products(int *d, std::vector<int> &h) {
  cudaMemset(d, 0, h.size() * sizeof(h));
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'sizeof(h)' is the size of
  // CHECK-FIXES: cudaMemset(d, 0, h.size() * sizeof(int));
  cudaMemset(d, 1, sizeof(h) * sizeof(int));
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'sizeof(h)' is the size of
  // CHECK-FIXES: cudaMemset(d, 1, h.size() * sizeof(int));
  cudaMemset(d, 2, sizeof(h) / sizeof(h[0]) * 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'sizeof(h)' is the size of
  // CHECK-FIXES: cudaMemset(d, 2, h.size() * 4);
}

void shared_size(std::vector<int> &h) {
  const size_t bytes = sizeof(std::vector<int>);
  // CHECK-FIXES: const size_t bytes = h.size() * sizeof(int);
  int *d;
  cudaMalloc(&d, bytes);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'sizeof(std::vector<int>)' is the size of
  cudaMemcpy(d, h.data(), bytes, Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:27: warning: 'sizeof(std::vector<int>)' is the size of
}

void pointer(int *d, const std::vector<int> *p) {
  cudaMemcpy(d, p, p->size() * 4, Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: cudaMemcpy reads the std::vector object
  // CHECK-FIXES: cudaMemcpy(d, p->data(), p->size() * 4, Up);
}

template <class T> void upload(T *d, const std::vector<T> &h) {
  cudaMemcpy(d, h.data(), sizeof(h), Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:27: warning: 'sizeof(h)' is the size of
  // CHECK-FIXES: cudaMemcpy(d, h.data(), h.size() * sizeof(T), Up);
}
template void upload(int *, const std::vector<int> &);
template void upload(char *, const std::vector<char> &);

#define UPLOAD(d, h) cudaMemcpy(d, &h, sizeof(h), Up)
// CHECK-FIXES: #define UPLOAD(d, h) cudaMemcpy(d, (h).data(), (h).size() * sizeof(*(h).data()), Up)

void macro(int *d, std::vector<int> &h) {
  UPLOAD(d, h);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: cudaMemcpy reads the std::vector object
}

struct Image {
  std::vector<char> pixels;
  size_t bytes() const { return sizeof(pixels); }
  // CHECK-FIXES: size_t bytes() const { return pixels.size() * sizeof(char); }
  void upload(char *d) { cudaMemcpy(d, pixels.data(), bytes(), Up); }
  // CHECK-MESSAGES: :[[@LINE-1]]:55: warning: 'sizeof(pixels)' is the size of
};
