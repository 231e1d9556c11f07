// RUN: %verdicts %s --checks=-*,cuda-host-access-to-device-memory
// No allocation is in sight, so the uses of a pointer show its side.

#include <cstring>

__global__ void twice(float *p) { p[threadIdx.x] *= 2; }

float uploaded(float *d, const float *h) {
  cudaMemcpy(d, h, 16, cudaMemcpyHostToDevice);
  twice<<<1, 4>>>(d);
  cudaDeviceSynchronize();
  return d[0]; // FOUND: unless the memory is managed
}

void copied_by_host(float *d, float *h) {
  cudaMemcpy(d, h, 16, cudaMemcpyHostToDevice);
  twice<<<1, 4>>>(d);
  memcpy(h, d, 16); // UNSAFE: cudaMemcpy(h, d, 16, cudaMemcpyDefault)
}

// What follows is right.

float maybe_managed(float *p, const float *h) {
  cudaMemcpy(p, h, 16, cudaMemcpyDefault);
  twice<<<1, 4>>>(p);
  cudaDeviceSynchronize();
  return p[0];
}

float written_by_host(float *p, const float *h) {
  p[3] = 0;
  cudaMemcpy(p, h, 12, cudaMemcpyHostToDevice);
  twice<<<1, 4>>>(p);
  cudaDeviceSynchronize();
  return p[0];
}

float either_side(float *p, bool onDevice) {
  if (onDevice) {
    float first;
    twice<<<1, 4>>>(p);
    cudaMemcpy(&first, p, 4, cudaMemcpyDeviceToHost);
    return first;
  }
  return 2 * p[0];
}

float from_pool(cudaMemPool_t pool, const float *h) {
  float *p;
  cudaMallocFromPoolAsync((void **)&p, 16, pool, 0);
  cudaMemcpy(p, h, 16, cudaMemcpyHostToDevice);
  twice<<<1, 4>>>(p);
  cudaDeviceSynchronize();
  return p[0];
}
