// RUN: %check-rule %s cuda-memcpy-container

#include <array>
#include <new>
#include <thrust/device_vector.h>
#include <type_traits>
#include <vector>

using Floats = thrust::device_vector<float>;
constexpr cudaMemcpyKind Up = cudaMemcpyHostToDevice;

void elements(float *d, std::vector<float> &h, std::vector<Floats> &rows) {
  cudaMemcpy(d, h.data(), h.size() * sizeof(float), Up);
  cudaMemcpy(d, &h[0], h.size() * sizeof(h[0]), Up);
  cudaMemcpy(rows[0].data().get(), &h.front(), sizeof(Floats::value_type), Up);
}

void fixed_size(float *d, std::array<float, 4> &a) {
  cudaMemcpy(d, &a, sizeof a, Up);
}

struct Converts : Floats {
  operator float *() { return data().get(); }
};

void conversion(Converts &c) { cudaMemset(c, 0, 4); }

struct Settings {
  float gain;
  std::vector<float> history;
};
__global__ void amplify(Settings *s, float *out) { *out *= s->gain; }

void unused_member(Settings *d, Settings &s) {
  cudaMemcpy(d, &s, sizeof s, Up);
}

std::vector<int> *built_in_place() {
  void *memory;
  cudaMallocManaged(&memory, sizeof(std::vector<int>));
  return new (memory) std::vector<int>;
}

template <class T> void put(void *d, const T &value) {
  if (std::is_trivially_copyable<T>::value)
    cudaMemcpy(d, &value, sizeof value, Up);
}
template void put(void *, const std::vector<int> &);
