// RUN: %verdicts %s --checks=-*,cuda-narrowing

#include <cmath>

__global__ void scale(float *v, int factor) { v[threadIdx.x] *= factor; }
__global__ void clear(float *v, int n) {
  if (threadIdx.x < n)
    v[threadIdx.x] = 1.0f / n;
}
__global__ void elsewhere(float *v, int limit);
__global__ void flagged(float *v, bool on);
struct Settings {
  double penalty;
};

void lost(float *v, float factor, int n, const Settings &settings) {
  scale<<<1, 32>>>(v, factor); // FOUND: 'factor' loses its fraction, because 'scale' takes it as 'int'
  scale<<<1, 32>>>(v, 1.0 / n); // FOUND: loses its fraction
  const float half = 0.5f;
  clear<<<1, 32>>>(v, half); // FOUND: loses its fraction
  elsewhere<<<1, 32>>>(v, settings.penalty); // FOUND: loses its fraction
  cudaLaunchConfig_t config{};
  cudaLaunchKernelEx(&config, scale, v, -2.5); // FOUND: loses its fraction
}

void meant(float *v, float share, int n) {
  scale<<<1, 32>>>(v, 1e6);
  scale<<<1, 32>>>(v, static_cast<int>(share));
  scale<<<1, 32>>>(v, std::round(share) + 1);
  scale<<<1, 32>>>(v, pow(2, n));
  const float rounded = ceilf(n / 3.0f);
  elsewhere<<<1, 32>>>(v, rounded);
  double count;
  count = n;
  elsewhere<<<1, 32>>>(v, count);
  elsewhere<<<1, 32>>>(v, n * 0.1);
  elsewhere<<<1, 32>>>(v, sqrt(n));
  clear<<<1, 32>>>(v, n * share);
  clear<<<1, 32>>>(v, share);
  flagged<<<1, 32>>>(v, share);
}

void whole_from_callers(float *v, double n) { elsewhere<<<1, 32>>>(v, n); }
void caller(float *v) { whole_from_callers(v, 1000); }
