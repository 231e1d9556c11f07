// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <vector>

__global__ void square(std::vector<int> *values) {
  if (threadIdx.x < values->size())
    (*values)[threadIdx.x] *= (*values)[threadIdx.x];
}

__global__ void halve(thrust::device_vector<float> *values) {
  (*values)[threadIdx.x] /= 2;
}

int main() {
  std::vector<int> values{2, 3, 4};
  std::vector<int> *sent;
  cudaMalloc(&sent, sizeof(values));
  cudaMemcpy(sent, &values, sizeof(values), cudaMemcpyHostToDevice);
  square<<<1, 32>>>(sent);
  cudaMemcpy(&values, sent, sizeof(values), cudaMemcpyDeviceToHost);
  cudaFree(sent);
  std::printf("%d %d\n", values[0], values[2]);
  // CHECK: 4 16

  thrust::device_vector<float> levels(2, 5.0f);
  thrust::device_vector<float> *shipped;
  cudaMalloc(&shipped, sizeof(levels));
  cudaMemcpy(shipped, &levels, sizeof(levels), cudaMemcpyHostToDevice);
  halve<<<1, 2>>>(shipped);
  cudaFree(shipped);
  std::printf("%.1f\n", float(levels[1]));
  // CHECK-NEXT: 2.5
}
