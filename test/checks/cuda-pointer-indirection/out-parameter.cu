// RUN: %verdicts %s --checks=-cuda-unchecked-*

void zeroed(void **out, size_t bytes) {
  cudaMalloc(out, bytes);
  cudaMemset(out, 0, bytes); // SAFE: cudaMemset(*out, 0, bytes)
}

static void uploaded(float **out, const float *h, int n) {
  cudaMalloc((void **)out, 2 * n * sizeof(float));
  cudaMemcpy((void *)out, h, n * sizeof(float), cudaMemcpyHostToDevice); // UNSAFE: cudaMemcpy((void *)*out, h,
}

float *with_caller(const float *h) {
  float *d;
  uploaded(&d, h, 64);
  return d;
}

// What follows is right.

void right(float **out, float **table, size_t bytes) {
  cudaMalloc(out, bytes);
  cudaMemset(*out, 0, bytes);
  cudaMemcpy(table, out, sizeof(float *), cudaMemcpyHostToDevice);
}

void managed_table(float **rows, float **copy, size_t bytes) {
  cudaMalloc(rows, bytes);
  cudaMemcpy(copy, rows, sizeof(float *), cudaMemcpyDeviceToDevice);
}
