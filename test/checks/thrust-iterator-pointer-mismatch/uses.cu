// RUN: %check-rule %s thrust-iterator-pointer-mismatch

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/sort.h>

using Floats = thrust::device_vector<float>;
__global__ void scale(float *values, int n);
template <typename T> __global__ void clear(T *values);
template <typename It> __global__ void visit(It values);

long kept_in_iterator(thrust::device_ptr<float> p, int n) {
  Floats::iterator top = thrust::max_element(p, p + n);
  // CHECK-FIXES: auto top = thrust::max_element(p, p + n);
  return top - p;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'top' is a device_vector iterator and 'p' is a thrust::device_ptr
  // CHECK-FIXES: return top - p;
}

long raw_result(float *raw, int n) {
  Floats::iterator low = thrust::min_element(thrust::device, raw, raw + n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} is a raw pointer, but 'low' is a device_vector iterator
  // CHECK-FIXES: auto low = thrust::min_element(thrust::device, raw, raw + n);
  return low - raw;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'low' is a device_vector iterator and 'raw' is a raw pointer
}

long distances(Floats &v, Floats::iterator it, float *raw) {
  if (it == v.data())
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'it' is a device_vector iterator and 'v.data()' is
    // CHECK-FIXES: if (&*it == v.data())
    return thrust::distance(v.data(), it);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v.data()' is a thrust::device_ptr and 'it' is
  // CHECK-FIXES: return thrust::distance(v.data(), &*it);
  thrust::sort(v.begin(), v.data() + 2);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}; a range needs two of one kind
  // CHECK-FIXES: thrust::sort(v.data(), v.data() + 2);
  return it - raw;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'it' is a device_vector iterator and 'raw' is a raw pointer
  // CHECK-FIXES: return thrust::raw_pointer_cast(&*it) - raw;
}

float *conversions(Floats &v, float *raw) {
  float *first = &v[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: '&v[0]' is a thrust::device_ptr, but 'first' is a raw pointer
  // CHECK-FIXES: float *first = thrust::raw_pointer_cast(&v[0]);
  thrust::device_ptr<float> p = raw;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'raw' is a raw pointer, but 'p' is a thrust::device_ptr
  // CHECK-FIXES: thrust::device_ptr<float> p = thrust::device_pointer_cast(raw);
  raw = v.begin() + 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v.begin() + 1' is a device_vector iterator, but 'raw' is
  // CHECK-FIXES: raw = thrust::raw_pointer_cast(&*(v.begin() + 1));
  float *cast = (float *)v.data();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v.data()' is a thrust::device_ptr, which no cast
  // CHECK-FIXES: float *cast = (float *)thrust::raw_pointer_cast(v.data());
  return v.data();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v.data()' is a thrust::device_ptr, but the result of 'conversions'
  // CHECK-FIXES: return thrust::raw_pointer_cast(v.data());
}

struct View {
  explicit View(Floats &v) : values(v.data()) {}
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v.data()' is a thrust::device_ptr, but 'values' is
  // CHECK-FIXES: values(thrust::raw_pointer_cast(v.data()))
  float *values;
};

void arguments(Floats &v, thrust::device_ptr<float> p, float *host) {
  scale<<<1, 1>>>(p, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'p' is a thrust::device_ptr, but parameter 1 of 'scale' is a raw pointer
  // CHECK-FIXES: scale<<<1, 1>>>(thrust::raw_pointer_cast(p), 1);
  clear<<<1, 1>>>(v.begin());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v.begin()' is a device_vector iterator, but parameter 1 of 'clear'
  // CHECK-FIXES: clear<<<1, 1>>>(thrust::raw_pointer_cast(v.data()));
  cudaMemcpy(host, v.data(), 4, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v.data()' is a thrust::device_ptr, but parameter 2 of 'cudaMemcpy'
  // CHECK-FIXES: cudaMemcpy(host, thrust::raw_pointer_cast(v.data()), 4,
}

template <typename T> long index_of_top(thrust::device_vector<T> &v) {
  auto top = thrust::max_element(v.begin(), v.end());
  return top - v.data();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'top' is a device_vector iterator and 'v.data()' is
  // CHECK-FIXES: return &*top - v.data();
}

template <typename T> long emptied(thrust::device_vector<T> &v, T *raw) {
  thrust::device_ptr<T> p(raw);
  scale<<<1, 1>>>(v.data(), 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v.data()' is a thrust::device_ptr, but parameter 1 of 'scale'
  // CHECK-FIXES: scale<<<1, 1>>>(thrust::raw_pointer_cast(v.data()), 1);
  auto top = thrust::max_element(p, p + 2);
  return top - raw;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'top' is a thrust::device_ptr, but 'raw' is a raw pointer
  // CHECK-FIXES: return thrust::raw_pointer_cast(top) - raw;
}
long instance(Floats &v, float *raw) {
  return index_of_top(v) + emptied(v, raw);
}

long silent(Floats &v, thrust::device_ptr<float> p, float *raw) {
  visit<<<1, 1>>>(v.begin());
  thrust::device_ptr<float> wrapped(raw);
  Floats::iterator it = p;
  Floats::const_iterator start = v.cbegin();
  return (p != nullptr) + (it - start) + (thrust::max_element(p, p + 2) - p);
}
