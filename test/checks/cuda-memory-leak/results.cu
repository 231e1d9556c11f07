// RUN: %check-rule %s cuda-memory-leak

__global__ void use(float *v) { *v = 1; }
float *kept;

float *make() {
  float *made;
  cudaMalloc(&made, sizeof(float));
  return made;
}
float *makeAndKeep() { return kept = make(); }
float *same(float *v) { return v; }

void launch() {
  use<<<1, 1>>>(make());
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: the device memory that 'make()' returns is never freed
  use<<<1, 1>>>(makeAndKeep());
  float *own = make();
  use<<<1, 1>>>(same(own));
  cudaFree(own);
}
