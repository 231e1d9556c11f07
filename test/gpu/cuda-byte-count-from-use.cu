// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void add_one(int *values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    values[i] += 1;
}

void count_up(int *device, const int *in, int *out, int n) {
  cudaMemcpy(device, in, n, cudaMemcpyHostToDevice);
  add_one<<<(n + 31) / 32, 32>>>(device, n);
  cudaMemcpy(out, device, n * sizeof(int), cudaMemcpyDeviceToHost);
}

int main() {
  const int in[] = {5, 6, 7, 8};
  int out[4] = {}, *device;
  cudaMalloc(&device, sizeof(in));
  void (*volatile call)(int *, const int *, int *, int) = count_up;
  call(device, in, out, 4);
  std::printf("%d %d\n", out[0], out[3]);
  // CHECK: 6 9
  cudaFree(device);
}
