// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <vector>

__global__ void twice(int *out, const int *in) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void add_firsts(int *sum, int *const *rows) { atomicAdd(sum, rows[threadIdx.x][0]); }

int main() {
  const std::vector<int> in{1, 2};
  int out[2] = {};
  twice<<<1, 2>>>(out, in.data());
  std::printf("staged %d %d\n", out[0], out[1]);
  // CHECK: staged 2 4

  thrust::device_vector<int> a(1, 5), b(3, 6);
  std::vector<int *> rows{a.data().get(), b.data().get()};
  int sum = 100;
  add_firsts<<<1, 2>>>(&sum, rows.data());
  std::printf("table %d\n", sum);
  // CHECK: table 111

  int *host = new int[2]{3, 4}, *device;
  cudaMalloc(&device, 2 * sizeof(int));
  cudaMemcpy(device, host, 2 * sizeof(int), cudaMemcpyHostToDevice);
  twice<<<1, 2>>>(host, device);
  cudaMemcpy(host, device, 2 * sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("partner %d %d\n", host[0], host[1]);
  // CHECK: partner 6 8
  cudaFree(device);
  delete[] host;
}
