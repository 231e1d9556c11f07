// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>

struct Particles {
  thrust::device_vector<float> position;
  thrust::device_vector<float> speed;
  float step;
};

__global__ void advance(Particles all) {
  size_t i = threadIdx.x;
  if (i < all.position.size())
    all.position[i] += all.speed[i] * all.step;
}

int main() {
  Particles all;
  all.position.assign(4, 1.0f);
  all.speed.assign(4, 3.0f);
  all.step = 0.5f;
  advance<<<1, 32>>>(all);
  std::printf("%.1f\n", float(all.position[3]));
  // CHECK: 2.5
}
