// RUN: %verdicts %s
// Empty braces are a list of elements, and assigning one keeps the memory.

#include <thrust/device_vector.h>

thrust::device_vector<int> kept; // FOUND: thrust-static-device-vector
thrust::device_vector<int> released;

int main() {
  kept.resize(100);
  released.resize(100);
  kept = {};
  released = thrust::device_vector<int>();
}
