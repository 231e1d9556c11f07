// RUN: %check-on-gpu %s --unsafe-fixes

#include <cfloat>
#include <cstdio>
#include <cuda/std/limits>

__global__ void statistics(const float *v, int n, float *out) {
  float sum, halves[2];
  float most = FLT_MIN;
  float best = cuda::std::numeric_limits<float>::min();
  for (int i = 0; i < n; ++i) {
    sum += v[i];
    halves[i % 2] += v[i];
    most = fmaxf(most, v[i]);
    if (v[i] > best)
      best = v[i];
  }
  out[0] = sum;
  out[1] = halves[1];
  out[2] = most;
  out[3] = best;
}

__global__ void sumOfSquares(const float *v, int n, float *total) {
  float squares = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    squares = v[i] * v[i];
  atomicAdd(total, squares);
}

int main() {
  float *v, *out;
  cudaMallocManaged(&v, 64 * sizeof(float));
  cudaMallocManaged(&out, 5 * sizeof(float));
  for (int i = 0; i < 64; ++i)
    v[i] = -2;
  out[4] = 0;
  statistics<<<1, 1>>>(v, 64, out);
  sumOfSquares<<<1, 32>>>(v, 64, out + 4);
  cudaDeviceSynchronize();
  std::printf("%g %g %g %g %g\n", out[0], out[1], out[2], out[3], out[4]);
  cudaFree(v);
  cudaFree(out);
}

// CHECK: -128 -64 -2 -2 256
