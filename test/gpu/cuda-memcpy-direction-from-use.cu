// RUN: %check-on-gpu %s

#include <cstdio>
#include <cstdlib>

__global__ void twice(int *values) { values[threadIdx.x] *= 2; }

int swapped_pointers(int *h, int *d) {
  h[0] = 1, h[1] = 2, h[2] = 3, h[3] = 4;
  cudaMemcpy(h, d, 4 * sizeof(int), cudaMemcpyHostToDevice);
  twice<<<1, 4>>>(d);
  return 0;
}

int wrong_kind(int *h, int *d) {
  twice<<<1, 4>>>(d);
  cudaMemcpy(h, d, 4 * sizeof(int), cudaMemcpyHostToDevice);
  return h[3];
}

int lost_result(int *, int *d) {
  int *h = (int *)std::malloc(4 * sizeof(int));
  twice<<<1, 4>>>(d);
  cudaMemcpy(d, h, 4 * sizeof(int), cudaMemcpyHostToDevice);
  const int last = h[3];
  std::free(h);
  return last;
}

int main() {
  int host[4], *device;
  cudaMalloc(&device, sizeof(host));
  int (*volatile steps[])(int *, int *) = {swapped_pointers, wrong_kind, lost_result};
  for (int i = 0; i < 3; ++i)
    std::printf("%d ", steps[i](host, device));
  // CHECK: 0 16 32
  cudaFree(device);
}
