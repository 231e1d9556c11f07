// A function of the user's is not the runtime's, whatever its name.
// RUN: %verdicts %s

#include <thrust/device_vector.h>

void cudaLog(int value);

void print(thrust::device_vector<int> &v, int n) {
  for (int i = 0; i < n; ++i)
    cudaLog(v[i]); // FOUND: thrust-element-access-in-loop
}

void wait(thrust::device_vector<int> &v, int n) {
  for (int i = 0; i < n; ++i) {
    cudaDeviceSynchronize();
    cudaLog(v[i]);
  }
}
