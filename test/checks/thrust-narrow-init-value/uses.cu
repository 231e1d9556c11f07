// RUN: %check-rule %s thrust-narrow-init-value

#include <thrust/device_vector.h>
#include <thrust/functional.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform_reduce.h>

struct Half {
  __host__ __device__ double operator()(int x) const { return x / 2.0; }
};
struct IsLarge {
  __host__ __device__ int operator()(float x) const { return x > 1; }
};

double reports(thrust::device_vector<float> &f,
               thrust::device_vector<double> &d,
               thrust::device_vector<long long> &l,
               thrust::device_vector<int> &i, int start) {
  double sum = thrust::reduce(f.begin(), f.end(), 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the initial value '0' makes thrust::reduce compute in 'int', but the values are 'float', so fractions
  // CHECK-FIXES: thrust::reduce(f.begin(), f.end(), 0.0f);
  sum += thrust::inner_product(d.begin(), d.end(), d.begin(), 0.0f);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} so precision is lost
  // CHECK-FIXES: d.begin(), 0.0);
  sum += thrust::reduce(l.begin(), l.end(), 1, thrust::multiplies<long long>());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} so the result can overflow
  // CHECK-FIXES: l.end(), 1LL,
  thrust::exclusive_scan(f.begin(), f.end(), f.begin(), start);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the initial value 'start' makes thrust::exclusive_scan
  // CHECK-FIXES: static_cast<float>(start));
  return sum + thrust::transform_reduce(i.begin(), i.end(), Half(), 0,
                                        // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} the values are 'double'
                                        // CHECK-FIXES: Half(), 0.0,
                                        thrust::plus<double>());
}

template <typename T> T total(const thrust::device_vector<T> &v) {
  return thrust::reduce(v.begin(), v.end(), 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the initial value '0'
  // CHECK-FIXES: thrust::reduce(v.begin(), v.end(), T(0));
}

double silent(thrust::device_vector<float> &f, thrust::device_vector<size_t> &s,
              thrust::device_vector<unsigned> &u) {
  const int few = thrust::reduce(s.begin(), s.end(), 0);
  return few + total(f) + thrust::reduce(f.begin(), f.end(), 0.0) +
         thrust::reduce(f.begin(), f.end()) +
         thrust::reduce(u.begin(), u.end(), 0) +
         thrust::transform_reduce(f.begin(), f.end(), IsLarge(), 0,
                                  thrust::plus<int>());
}
