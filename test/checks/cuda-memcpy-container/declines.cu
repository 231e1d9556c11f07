// RUN: %check-rule %s cuda-memcpy-container

#include <vector>

constexpr cudaMemcpyKind Up = cudaMemcpyHostToDevice;

void empty(int *d) {
  std::vector<int> h;
  cudaMemcpy(&h, d, 16, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMemcpy overwrites the std::vector object
  // CHECK-MESSAGES: note: no fix: 'h' is empty; give it a size first
}

void rows(int *d, std::vector<std::vector<int>> &h) {
  cudaMemcpy(d, &h, 16, Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: cudaMemcpy reads the std::vector object
  // CHECK-MESSAGES: note: no fix: there is no one array of elements to use here
}

void resized(int *d, std::vector<int> &h) {
  size_t bytes = sizeof(h);
  h.resize(100);
  cudaMemcpy(d, h.data(), bytes, Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:27: warning: 'sizeof(h)' is the size of
  // CHECK-MESSAGES: note: no fix: the final size of 'h' is not known here
}

#define UPLOAD(d, h) cudaMemcpy(d, &h, sizeof(h), Up)

void macro_has_other_uses(int *d, std::vector<int> &h, int one) {
  UPLOAD(d, h);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: cudaMemcpy reads the std::vector object
  // CHECK-MESSAGES: note: no fix: the macro gets another kind of object here
  UPLOAD(d, one);
}
