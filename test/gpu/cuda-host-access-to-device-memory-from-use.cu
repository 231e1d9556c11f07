// RUN: %check-on-gpu %s

#include <cstdio>
#include <cstring>

__global__ void twice(int *values) { values[threadIdx.x] *= 2; }

void round_trip(int *d, int *h) {
  cudaMemcpy(d, h, 4 * sizeof(int), cudaMemcpyHostToDevice);
  twice<<<1, 4>>>(d);
  memcpy(h, d, 4 * sizeof(int));
}

int main() {
  int host[] = {1, 2, 3, 4}, *device;
  cudaMalloc(&device, sizeof(host));
  void (*volatile call)(int *, int *) = round_trip;
  call(device, host);
  std::printf("%d %d\n", host[0], host[3]);
  // CHECK: 2 8
  cudaFree(device);
}
