// RUN: %check-on-gpu %s

#include <cstdio>

template <typename F> __global__ void each(F f) { f(threadIdx.x); }

class Ramp {
public:
  explicit Ramp(int step) : step_(step) {
    cudaMallocManaged(&values_, 4 * sizeof(int));
  }
  ~Ramp() { cudaFree(values_); }
  int last() {
    each<<<1, 4>>>([this] __device__(int i) { values_[i] = i * step_; });
    cudaDeviceSynchronize();
    return values_[3];
  }

private:
  int *values_;
  int step_;
};

int main() { std::printf("%d\n", Ramp(7).last()); }

// CHECK: 21
