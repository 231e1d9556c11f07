// RUN: %verdicts %s
// The copy that is then too long is no second mistake.

cudaError_t allocate(float **to, size_t bytes) { return cudaMalloc(to, bytes); }

void run(const float *host, int rows) {
  const int count = 256;
  float *right, *wrong;
  allocate(&right, count * sizeof(float));
  allocate(&wrong, count); // FOUND: 'count' counts elements
  cudaMemcpy(wrong, host, count * sizeof(float), cudaMemcpyHostToDevice);
  cudaFree(right);
  cudaFree(wrong);
}
