// A container that a member holds, but the lambda does not use, hides nothing.
// RUN: %verdicts %s

#include <string>

template <class F> __global__ void each(F f) { f(threadIdx.x); }

struct Options {
  float rate;
  std::string path;
};

struct Model {
  Options options;

  void scale(float *y) {
    each<<<1, 8>>>([=] __device__(int i) { y[i] *= options.rate; }); // DECLINED: 'Model' cannot simply be copied
  }
  void spell(char *y) {
    each<<<1, 8>>>([=] __device__(int i) { y[i] = options.path[i]; }); // FOUND: cuda-container-in-device-code
  }
};
