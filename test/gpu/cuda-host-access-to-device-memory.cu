// RUN: %check-on-gpu %s

#include <cstdio>
#include <cstring>
#include <thrust/device_vector.h>

struct Point {
  int x, y;
};

__global__ void square(int *values) { values[threadIdx.x] *= values[threadIdx.x]; }
__global__ void place(Point *point) { *point = {4, 5}; }

int main() {
  thrust::device_vector<int> values(2, 3);
  int *raw = thrust::raw_pointer_cast(values.data());
  square<<<1, 2>>>(raw);
  std::printf("vector %d %d\n", raw[1], *raw);
  // CHECK: vector 9 9

  int *plain, back[2];
  cudaMalloc(&plain, sizeof(back));
  std::memset(plain, 0, sizeof(back));
  plain[1] = 7;
  square<<<1, 2>>>(plain);
  std::memcpy(back, plain, sizeof(back));
  std::printf("plain %d %d\n", back[0], back[1]);
  // CHECK: plain 0 49

  Point *point;
  cudaMalloc(&point, sizeof(Point));
  place<<<1, 1>>>(point);
  std::printf("member %d\n", point[0].y);
  // CHECK: member 5
  cudaFree(point);
  cudaFree(plain);
}
