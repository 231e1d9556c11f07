// RUN: %check-rule %s cuda-shallow-copy

struct Filter {
  const float *taps;
  const char *label;
};
__constant__ Filter filter;
__device__ Filter changeable;

__global__ void apply(float *out) { *out = filter.taps[0]; }
__global__ void other(float *out) { *out = changeable.taps[0]; }
void patch();

void run(const float *onDevice) {
  const float taps[] = {1, 2};
  float *out;
  cudaMalloc(&out, sizeof(float));
  Filter settings{onDevice, "never read"};
  cudaMemcpyToSymbol(filter, &settings, sizeof settings);
  apply<<<1, 1>>>(out);

  settings.taps = taps;
  cudaMemcpyToSymbol(filter, &settings, sizeof settings);
  apply<<<1, 1>>>(out);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a global variable reaches the GPU with its member 'taps' still pointing at host memory
  cudaMemcpyToSymbol(changeable, &settings, sizeof settings);
  patch();
  other<<<1, 1>>>(out);
}
