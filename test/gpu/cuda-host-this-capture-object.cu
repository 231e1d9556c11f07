// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/transform.h>

struct Line {
  int slope, intercept;
  __host__ __device__ int at(int x) const { return slope * x + intercept; }
  void apply(thrust::device_vector<int> &v) const {
    thrust::transform(v.begin(), v.end(), v.begin(),
                      [=] __host__ __device__(int x) { return at(x); });
  }
};

int main() {
  thrust::device_vector<int> v(4, 5);
  Line{3, 2}.apply(v);
  std::printf("%d\n", static_cast<int>(v[3]));
}

// CHECK: 17
