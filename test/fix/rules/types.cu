// RUN: %verdicts %s
// Types are spelled as the user spells them.

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <vector>

#ifdef USE_DOUBLE
using real = double;
#define SCALAR double
#else
using real = float;
#define SCALAR float
#endif
using Reals = thrust::device_vector<real>;

real total(const Reals &v) { return thrust::reduce(v.begin(), v.end(), 0); } // SAFE: v.end(), real(0))
void show(const Reals &v) { printf("%f", v[0]); } // SAFE: static_cast<real>(v[0])
void by_macro(const thrust::device_vector<SCALAR> &w) { printf("%f", w[0]); } // SAFE: static_cast<SCALAR>(w[0])
void bytes(void *d, const std::vector<real> &h) {
  cudaMemcpy(d, h.data(), h.size(), cudaMemcpyHostToDevice); // SAFE: h.size() * sizeof(real)
}

template <class T> void concrete(const thrust::device_vector<float> &x, T) {
  printf("%f", x[0]); // SAFE: static_cast<float>(x[0])
}
template void concrete(const thrust::device_vector<float> &, float);

void result_goes_to_printf(const thrust::device_vector<float> &flags) {
  printf("%d", thrust::reduce(flags.begin(), flags.end(), 0)); // UNSAFE: 0.0f
  const auto set = thrust::reduce(flags.begin(), flags.end(), 1); // UNSAFE: 1.0f
  printf("%d", set + 1);
}
