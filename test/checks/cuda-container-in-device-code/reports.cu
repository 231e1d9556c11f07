// RUN: %check-rule %s cuda-container-in-device-code --any-fixes

#include <map>
#include <string>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>
#include <vector>

using Floats = thrust::device_vector<float>;
template <class T> using Device = thrust::device_vector<T>;
#define LAUNCH(kernel, ...) kernel<<<1, 32>>>(__VA_ARGS__)

__global__ void by_value(Floats v) { v[0] = 1; }
__global__ void by_reference(const Floats &v, float *out) { *out = v[0]; }
__global__ void by_pointer(Floats *v) { (*v)[0] = 1; }
template <class T> __global__ void through_alias(Device<T> v) { v[0] = 1; }
template <class V> __global__ void generic(V v) { v[0] = 1; }
__global__ void elements(float *p) { p[0] = 1; }
__global__ void in_array(Floats v) { v[0] = 1; }

void parameters(Floats &v, std::vector<float> &host, float *out) {
  by_value<<<1, 1>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: 'v' is copied for this launch, so what 'by_value' writes to it is lost [cuda-container-in-device-code]
  LAUNCH(by_reference, v, out);
  // CHECK-MESSAGES: :[[@LINE-1]]:24: warning: 'v' is a host object, so 'by_reference' will follow a host address on the GPU [cuda-container-in-device-code]
  by_pointer<<<1, 1>>>(&v);
  // CHECK-MESSAGES: :[[@LINE-1]]:24: warning: '&v' points to thrust::device_vector objects, which 'by_pointer' cannot use on the GPU [cuda-container-in-device-code]
  through_alias<<<1, 1>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:27: warning: 'v' is copied for this launch, so what 'through_alias' writes to it is lost [cuda-container-in-device-code]
  generic<<<1, 1>>>(host);
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning: 'host' is copied for this launch, and 'generic' cannot rely on a std::vector on the GPU [cuda-container-in-device-code]
  elements<<<1, 1>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: 'v' is the thrust::device_vector object itself, but 'elements' takes a pointer to elements [cuda-container-in-device-code]
  void *arguments[] = {&v};
  // CHECK-MESSAGES: :[[@LINE-1]]:25: warning: 'v' is copied for this launch, so what 'in_array' writes to it is lost [cuda-container-in-device-code]
  cudaLaunchKernel((void *)in_array, 1, 1, arguments);
}

__global__ void never_launched(std::map<int, int> table) {}
// CHECK-MESSAGES: :[[@LINE-1]]:51: warning: kernel 'never_launched' takes a std::map, which cannot be used on the GPU [cuda-container-in-device-code]

struct Base {
  Floats mass;
};
struct Body : Base {};
__device__ float first_mass(const Body &body) { return body.mass[0]; }
__global__ void inherited(Body body, float *out) { *out = first_mass(body); }

void members(Body &body, float *out) {
  inherited<<<1, 1>>>(body, out);
  // CHECK-MESSAGES: :[[@LINE-1]]:23: warning: 'body' holds the thrust::device_vector 'mass', which 'inherited' cannot use on the GPU [cuda-container-in-device-code]
}

struct Store {
  Floats &out;
  __host__ __device__ void operator()(int i) { out[i] = i; }
};

void counting_iterators_run_on_the_device(Floats &v) {
  thrust::for_each_n(thrust::counting_iterator<int>(0), 4, Store{v});
  // CHECK-MESSAGES: :[[@LINE-1]]:60: warning: 'Store{v}' holds the thrust::device_vector 'out', which thrust::for_each_n will use on the GPU [cuda-container-in-device-code]
}

struct Table {
  std::vector<int> entries;
  __device__ int at(int i) const { return entries[i]; }
  // CHECK-MESSAGES: :[[@LINE-1]]:43: warning: 'entries' is a std::vector, which this __device__ function cannot use [cuda-container-in-device-code]
};

template <class F> __global__ void apply(F f) { f(threadIdx.x); }

void lambda(std::vector<float> &host, float *out) {
  apply<<<1, 1>>>([=] __host__ __device__(int i) { out[i] = host[i]; });
  // CHECK-MESSAGES: :[[@LINE-1]]:61: warning: this lambda runs on the GPU but captures 'host', which is a std::vector [cuda-container-in-device-code]
}

Floats global;
__global__ void variables(float *out) {
  std::vector<int> local = {1, 2};
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'local' is a std::vector, which device code can neither create nor use [cuda-container-in-device-code]
  *out = global[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: 'global' is a thrust::device_vector, which device code can neither create nor use [cuda-container-in-device-code]
}
