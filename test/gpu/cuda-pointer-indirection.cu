// RUN: %check-on-gpu %s

#include <cstdio>

static void by_value(int *out) { cudaMalloc(&out, 4 * sizeof(int)); }
static void by_pointer(int **out) { cudaMalloc((void **)&out, 4 * sizeof(int)); }

int main() {
  const int host[] = {1, 2, 3, 4};
  int *a = nullptr, *b = nullptr, *c, last = 0;
  by_value(a);
  by_pointer(&b);
  cudaMalloc((void **)c, sizeof(host));
  cudaMemcpy(&a, host, sizeof(host), cudaMemcpyHostToDevice);
  cudaMemcpy(b, a, sizeof(host), cudaMemcpyDeviceToDevice);
  cudaMemcpy(c, b, sizeof(host), cudaMemcpyDeviceToDevice);
  cudaMemcpy(last, c + 3, sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d\n", last);
  // CHECK: 4
  cudaFree(&a);
  cudaFree(b);
  cudaFree(c);
}
