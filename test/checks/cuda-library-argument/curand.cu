// RUN: %verdicts %s

#include <curand.h>

void on_device() {
  float values[8], *buffer;
  cudaMalloc(&buffer, 8 * sizeof(float));
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandSetPseudoRandomGeneratorSeed(generator, 1);
  curandGenerateUniform(generator, buffer, 8);
  curandGenerateUniform(generator, values, 8); // FOUND: run on the GPU
  curandGenerateUniform(generator, buffer, 8 * sizeof(float)); // FOUND: it needs 128 bytes, where there are 32
  curandDestroyGenerator(generator);
  cudaFree(buffer);
}

float on_host() {
  float values[8], *buffer, *pinned;
  cudaMalloc(&buffer, 8 * sizeof(float));
  cudaMallocHost(&pinned, 8 * sizeof(float));
  curandGenerator_t generator;
  curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerateUniform(generator, values, 8);
  curandGenerateUniform(generator, buffer, 8); // FOUND: run on the host
  curandGenerateUniform(generator, pinned, 8);
  const float first = pinned[0];
  curandDestroyGenerator(generator);
  cudaFree(buffer);
  cudaFreeHost(pinned);
  return first;
}

float of_either_kind(curandGenerator_t generator) {
  float values[8];
  curandGenerateUniform(generator, values, 8);
  return values[0];
}
