// RUN: %check-on-gpu %s

#include <cstdio>

void allocate_ones(void **out, size_t bytes) {
  cudaMalloc(out, bytes);
  cudaMemset(out, 1, bytes);
}

int main() {
  void *device;
  void (*volatile call)(void **, size_t) = allocate_ones;
  call(&device, 64);
  char host[64];
  cudaMemcpy(host, device, sizeof(host), cudaMemcpyDeviceToHost);
  std::printf("%d %d\n", host[0], host[63]);
  // CHECK: 1 1
  cudaFree(device);
}
