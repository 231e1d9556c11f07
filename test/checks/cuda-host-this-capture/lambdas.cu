// RUN: %check-rule %s cuda-host-this-capture

#include <thrust/device_vector.h>
#include <thrust/for_each.h>

template <typename F> __global__ void each(F f) { f(threadIdx.x); }
template <typename F> void forAll(F f) { each<<<1, 32>>>(f); }

struct Buffer {
  float *data_;
  float gain;
  int calls;
  ~Buffer();

  void implicit(thrust::device_vector<float> &v) {
    thrust::for_each(v.begin(), v.end(), [=] __device__(float &x) { x *= gain; });
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: this lambda runs on the GPU, but reaches 'gain' through 'this'
    // CHECK-FIXES: const auto gain_copy = gain;
    // CHECK-FIXES: x *= gain_copy;
  }
  void named() {
    forAll([this] __host__ __device__(int i) { this->data_[i] = gain; });
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'data_'
    // CHECK-FIXES: const auto data = this->data_;
    // CHECK-FIXES: [data, gain_copy]
    // CHECK-FIXES: data[i] = gain_copy;
  }
  void changes() {
    forAll([=] __device__(int) { atomicAdd(&calls, 1); });
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'calls'
    // CHECK-FIXES: atomicAdd(&calls, 1);
  }
  __device__ float at(int i) const { return data_[i]; }
  void ownsMemory(float *out) {
    forAll([=] __device__(int i) { out[i] = at(i); });
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'data_'
    // CHECK-FIXES: forAll([=] __device__(int i) { out[i] = at(i); });
  }
};

template <typename T> struct Line {
  T slope, table[4];
  __host__ __device__ T at(T x) const { return slope * x; }
  void method(T *out) const {
    forAll([this, out] __device__(int i) { out[i] = at(i); });
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'slope'
    // CHECK-FIXES: [*this, out]
  }
  void array(T *out) const {
    forAll([=] __device__(int i) { out[i] = table[i]; });
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'table'
    // CHECK-FIXES: [=, *this]
  }
};
template struct Line<float>;

struct Silent {
  float gain;
  static constexpr int Size = 4;
  void copies(float *out) {
    const float local = gain;
    forAll([=] __device__(int i) { out[i] = local * Size; });
    forAll([*this, out] __device__(int i) { out[i] = gain; });
    auto onHost = [this] { return gain; };
    onHost();
  }
  __device__ float inDeviceCode() {
    return [this] __device__() { return gain; }();
  }
};

struct Managed {
  void *operator new(size_t bytes);
};
struct Shared : Managed {
  float gain;
  void run(float *out) {
    forAll([=] __device__(int i) { out[i] = gain; });
  }
};
