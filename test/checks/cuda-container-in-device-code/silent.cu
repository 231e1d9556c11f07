// RUN: %check-rule %s cuda-container-in-device-code

#include <array>
#include <string>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>
#include <vector>

using Floats = thrust::device_vector<float>;

struct View {
  float *values;
  View(Floats &v) : values(v.data().get()) {}
};
struct Converts : Floats {
  operator float *() { return data().get(); }
};
struct RidesAlong {
  float *raw;
  std::vector<float> values;
};

template <class V> __device__ float first(V v) { return v.values[0]; }
__global__ void takes_view(View v) { v.values[0] = 1; }
__global__ void takes_pointer(float *p) { p[0] = 1; }
__global__ void takes_iterator(Floats::iterator it) { *it = 1; }
__global__ void takes_array(std::array<float, 4> a) {}
__global__ void ignores_member(RidesAlong r, View v) { r.raw[0] = first(v); }

void launches(Floats &v, Converts &converts, RidesAlong &rides) {
  takes_view<<<1, 1>>>(v);
  takes_pointer<<<1, 1>>>(converts);
  takes_iterator<<<1, 1>>>(v.begin());
  takes_array<<<1, 1>>>({});
  ignores_member<<<1, 1>>>(rides, v);
}

struct Lookup {
  std::vector<int> table;
  __host__ __device__ int operator()(int i) const { return table[i]; }
};

void on_the_host(thrust::host_vector<int> &h, std::vector<int> &table) {
  thrust::transform(h.begin(), h.end(), h.begin(), Lookup{table});
  thrust::for_each_n(thrust::host, thrust::counting_iterator<int>(0), 2,
                     [&](int i) { table[i] = 0; });
}

struct EitherSide {
  std::vector<int> *host;
  int *device;
  __host__ __device__ int operator()(int i) const {
#ifdef __CUDA_ARCH__
    return device[i];
#else
    return (*host)[i];
#endif
  }
};

void each_side_has_its_own(thrust::device_vector<int> &v, EitherSide either) {
  thrust::transform(v.begin(), v.end(), v.begin(), either);
}

struct Owner {
  Floats values;
  void scale() {
    thrust::for_each(values.begin(), values.end(),
                     [values = values.data().get()] __device__(float &x) {
                       x *= values[0];
                     });
  }
};

std::vector<int> weights;
template <class T> __global__ void same_name(T *out) { *out = T::weights[0]; }
__global__ void switched_off(int *out) {
#if 0
  *out = weights[0];
#endif
}
