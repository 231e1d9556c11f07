// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>

int main() {
  thrust::device_vector<int> counts(16, 7), cleared(16, 9);
  int copy[16];
  cudaMemcpy(copy, &counts, sizeof(copy), cudaMemcpyDeviceToHost);
  cudaMemset(&cleared, 0, sizeof(cleared));
  std::printf("%d %d\n", copy[15], int(cleared[15]));
  // CHECK: 7 0
}
