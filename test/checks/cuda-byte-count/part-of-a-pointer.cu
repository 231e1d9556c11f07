// RUN: %verdicts %s

#include <cstring>

void pack(char *parameters, float **slot, float *weights) {
  std::memcpy(parameters, &weights, sizeof(int)); // FOUND: copies only 4 bytes of the pointer 'weights'
  std::memcpy(parameters + 16, &weights, sizeof(weights));
  cudaMemcpy(slot, &weights, sizeof(float *), cudaMemcpyHostToDevice);
}

unsigned lowBits(float *weights) {
  unsigned bits;
  std::memcpy(&bits, &weights, sizeof bits);
  return bits;
}
