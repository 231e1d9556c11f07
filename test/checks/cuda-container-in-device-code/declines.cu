// RUN: %check-rule %s cuda-container-in-device-code

#include <thrust/device_vector.h>
#include <thrust/for_each.h>

using Floats = thrust::device_vector<float>;

__global__ void grows(Floats v) { v.push_back(1); }
__global__ void hidden(Floats v) { v[0] = 1; }
__global__ void reads(Floats v, float *out) { *out = v[0]; }

void launches(Floats &v, float *out) {
  grows<<<1, 1>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: 'v' is copied for this
  // CHECK-MESSAGES: note: no fix: this use of 'v' needs more than a pointer and a size
  hidden<<<1, 1>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'v' is copied for this
  // CHECK-MESSAGES: note: no fix: 'hidden' is also named in code that is not compiled
#ifdef TWICE
  hidden<<<1, 1>>>(v);
#endif
  reads<<<1, 1>>>(Floats(3), out);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: 'Floats(3)' is copied for this
  // CHECK-MESSAGES: note: no fix: this temporary would be gone before its elements are used
}

void resized(Floats &v, Floats &w) {
  auto add = [=] __device__(float &x) { x += w[0]; };
  // CHECK-MESSAGES: :[[@LINE-1]]:46: warning: this lambda runs on the
  // CHECK-MESSAGES: note: no fix: 'w' changes later, and the lambda would not see it
  w.resize(100);
  thrust::for_each(v.begin(), v.end(), add);
}

auto outlives_the_vector() {
  Floats local(3);
  return [=] __device__(float &x) { x += local[0]; };
  // CHECK-MESSAGES: :[[@LINE-1]]:42: warning: this lambda runs on the
  // CHECK-MESSAGES: note: no fix: the lambda is kept or called on the host here
}
