// RUN: %check-rule %s thrust-proxy-in-varargs

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>

#define LOG(...) fprintf(stderr, __VA_ARGS__)
void trace(int level, const char *format, ...);

void elements(thrust::device_vector<float> &v) {
  printf("%f\n", v[0]);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v[0]' is a thrust::device_reference
  // CHECK-FIXES: printf("%f\n", static_cast<float>(v[0]));
  LOG("%f\n", v.back());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v.back()' is a thrust::device_reference
  // CHECK-FIXES: LOG("%f\n", static_cast<float>(v.back()));
  auto top = thrust::max_element(v.begin(), v.end());
  trace(1, "%f\n", *top);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: '*top' is a thrust::device_reference
  // CHECK-FIXES: trace(1, "%f\n", static_cast<float>(*top));
  for (auto x : v)
    printf("%f\n", x);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'x' is a thrust::device_reference
  // CHECK-FIXES: printf("%f\n", static_cast<float>(x));
}

void pointers(thrust::device_ptr<int> p, thrust::device_vector<int> &v) {
  printf("%*d%% %p\n", 3, 4, p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'p' is a thrust::device_ptr
  // CHECK-FIXES: printf("%*d%% %p\n", 3, 4, thrust::raw_pointer_cast(p));
  printf("%d\n", p + 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'p + 1' is a thrust::device_ptr
  // CHECK-FIXES: printf("%d\n", static_cast<int>(*(p + 1)));
  scanf("%d", &v[0]);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: '&v[0]' is a thrust::device_ptr
  // CHECK-MESSAGES: note: no fix: the host cannot reach this memory
}

template <typename T> void show(const thrust::device_vector<T> &v) {
  printf("%f\n", v[1]);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v[1]' is a thrust::device_reference
  // CHECK-FIXES: printf("%f\n", static_cast<T>(v[1]));
}

template <typename... Values> void say(const char *format, Values... values) {
  printf(format, values...);
}

void wrapped(thrust::device_vector<float> &f,
             thrust::device_vector<double> &d) {
  show(f);
  show(d);
  say("%d %f\n", 1, d[2]);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'd[2]' is a thrust::device_reference
  // CHECK-FIXES: say("%d %f\n", 1, static_cast<double>(d[2]));
}

void silent(thrust::device_vector<int> &v, thrust::host_vector<int> &h) {
  printf("%d %d %d %p\n", h[0], int(v[0]), v[0] + 1, v.data().get());
}
