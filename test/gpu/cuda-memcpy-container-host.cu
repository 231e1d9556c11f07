// RUN: %check-on-gpu %s

#include <cstdio>
#include <vector>

__global__ void twice(double *values) { values[threadIdx.x] *= 2; }

int main() {
  std::vector<double> values{1, 2, 3, 4, 5, 6, 7, 8}, results(8);
  double *device;
  cudaMalloc(&device, sizeof(values));
  cudaMemcpy(device, &values, values.size() * sizeof(values),
             cudaMemcpyHostToDevice);
  twice<<<1, 8>>>(device);
  cudaMemcpy(&results, device,
             sizeof(results) / sizeof(results[0]) * sizeof(double),
             cudaMemcpyDeviceToHost);
  cudaFree(device);
  std::printf("%g %g\n", results[0], results[7]);
  // CHECK: 2 16
}
