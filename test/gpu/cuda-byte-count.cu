// RUN: %check-on-gpu %s

#include <cstdio>
#include <vector>

static double last_of(const double *host, int n) {
  double *device, last = 0;
  cudaMalloc(&device, n * sizeof(float));
  cudaMemcpy(device, host, n * sizeof(double), cudaMemcpyHostToDevice);
  cudaMemcpy(&last, device + n - 1, sizeof(last), cudaMemcpyDeviceToHost);
  cudaFree(device);
  return last;
}

static void round_trip(const int *in, int n, std::vector<int> &out) {
  int *device;
  cudaMalloc(&device, n * sizeof(int));
  cudaMemcpy(device, in, sizeof(in), cudaMemcpyHostToDevice);
  cudaMemcpy(out.data(), device, out.size(), cudaMemcpyDeviceToHost);
  cudaFree(device);
}

int main() {
  const double reals[] = {1, 2, 3, 4};
  const int integers[] = {5, 6, 7, 8};
  std::vector<int> back(4);
  round_trip(integers, 4, back);
  std::printf("%.0f %d\n", last_of(reals, 4), back[3]);
  // CHECK: 4 8
}
