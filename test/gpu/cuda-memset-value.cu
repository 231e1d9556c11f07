// RUN: %check-on-gpu %s

#include <cstdio>

int main() {
  float *values, back[2];
  cudaMalloc(&values, sizeof(back));
  cudaMemset(values, 1.5f, 2 * sizeof(float));
  cudaMemset(values, sizeof(float), 0);
  cudaMemcpy(back, values, sizeof(back), cudaMemcpyDeviceToHost);
  std::printf("%.1f %.1f\n", back[0], back[1]);
  // CHECK: 0.0 1.5

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMemsetAsync(values, 2.5f, 2 * sizeof(float), stream);
  cudaMemsetAsync(values, 3.5f, sizeof(float));
  cudaMemcpy(back, values, sizeof(back), cudaMemcpyDeviceToHost);
  std::printf("%.1f %.1f\n", back[0], back[1]);
  // CHECK: 3.5 2.5
  cudaStreamDestroy(stream);
  cudaFree(values);
}
