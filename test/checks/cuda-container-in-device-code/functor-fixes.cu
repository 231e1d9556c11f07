// RUN: %check-rule %s cuda-container-in-device-code

#include <thrust/device_vector.h>
#include <thrust/transform.h>
#include <vector>

using Floats = thrust::device_vector<float>;

struct Last {
  std::vector<float> table;
  // CHECK-FIXES: const float *table;
  // CHECK-FIXES-NEXT: size_t table_size;
  __host__ __device__ float operator()(float x) const {
    return x * table.back();
    // CHECK-FIXES: return x * table[table_size - 1];
  }
};

void aggregate(Floats &v, std::vector<float> &host) {
  Last a{host};
  Last b{{1, 2}};
  // CHECK-FIXES: thrust::device_vector<float> host_device(host.begin(), host.end());
  // CHECK-FIXES-NEXT: Last a{thrust::raw_pointer_cast(host_device.data()), host.size()};
  // CHECK-FIXES-NEXT: thrust::device_vector<float> table_device = std::vector<float>{1, 2};
  // CHECK-FIXES-NEXT: Last b{thrust::raw_pointer_cast(table_device.data()), table_device.size()};
  thrust::transform(v.begin(), v.end(), v.begin(), a);
  // CHECK-MESSAGES: :[[@LINE-1]]:52: warning: 'a' holds the std::vector 'table',
  thrust::transform(v.begin(), v.end(), v.begin(), b);
  // CHECK-MESSAGES: :[[@LINE-1]]:52: warning: 'b' holds the std::vector 'table',
}

struct Shift {
  Floats by;
  Shift(const Floats &v) : by(v) {}
  // CHECK-FIXES: const float *by;
  // CHECK-FIXES-NEXT: Shift(const Floats &v) : by(thrust::raw_pointer_cast(v.data())) {}
  __device__ float operator()(float x) const { return x + by[0]; }
};

void constructor(Floats &v, Floats &w) {
  thrust::transform(v.begin(), v.end(), v.begin(), Shift(w));
  // CHECK-MESSAGES: :[[@LINE-1]]:52: warning: 'Shift(w)' holds the thrust::device_vector 'by',
}

void captures(Floats &v, Floats &a, Floats &b) {
// CHECK-FIXES: const float *a_data = thrust::raw_pointer_cast(a.data());
// CHECK-FIXES-NEXT: const float *b_data = thrust::raw_pointer_cast(b.data());
// CHECK-FIXES-NEXT: size_t b_size = b.size();
  thrust::for_each(v.begin(), v.end(),
                   [a, b] __device__(float &x) { x = a[0] + b.size(); });
                   // CHECK-MESSAGES: :[[@LINE-1]]:21: warning: this lambda runs on the
                   // CHECK-MESSAGES: :[[@LINE-2]]:24: warning: this lambda runs on the
                   // CHECK-FIXES: [a_data, b_data, b_size] __device__(float &x) { x = a_data[0] + b_size; });
}

struct Model {
  Floats weights;
  float bias;
  void apply(Floats &v) {
  // CHECK-FIXES: const float *weights_data = thrust::raw_pointer_cast(weights.data());
  // CHECK-FIXES-NEXT: float bias_value = bias;
    thrust::for_each(v.begin(), v.end(),
                     [this] __device__(float &x) { x = weights[0] + bias; });
                     // CHECK-MESSAGES: :[[@LINE-1]]:56: warning: this lambda runs on the
                     // CHECK-FIXES: [weights_data, bias_value] __device__(float &x) { x = weights_data[0] + bias_value; });
  }
};

struct Mean {
  Floats values;
  __device__ float operator()(float) const { return values[0] / values.size(); }
  // CHECK-FIXES: const float *values;
  // CHECK-FIXES-NEXT: size_t values_size;
  // CHECK-FIXES-NEXT: __device__ float operator()(float) const { return values[0] / values_size; }
};

void assigned(Floats &v, Floats &w) {
  Mean mean;
  mean.values = w;
  // CHECK-FIXES: mean.values = thrust::raw_pointer_cast(w.data());
  // CHECK-FIXES-NEXT: mean.values_size = w.size();
  thrust::transform(v.begin(), v.end(), v.begin(), mean);
  // CHECK-MESSAGES: :[[@LINE-1]]:52: warning: 'mean' holds the thrust::device_vector 'values',
}
