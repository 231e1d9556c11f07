// RUN: %verdicts %s --checks=-*,cuda-host-access-to-device-memory
// In a file that uses managed memory, any unknown pointer may point to some.

__global__ void twice(float *p) { p[threadIdx.x] *= 2; }

void allocate(float **out) { cudaMallocManaged(out, 16); }

float uploaded(float *p, const float *h) {
  cudaMemcpy(p, h, 16, cudaMemcpyHostToDevice);
  twice<<<1, 4>>>(p);
  cudaDeviceSynchronize();
  return p[0];
}
