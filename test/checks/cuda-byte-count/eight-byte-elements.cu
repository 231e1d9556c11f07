// RUN: %check-rule %s cuda-byte-count

void upload(const double *values, int n) {
  double *device;
  cudaMalloc(&device, n * sizeof(double));
  cudaMemcpy(device, values, sizeof(values), cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:30: warning: 'sizeof(values)' is the size of a pointer
  // CHECK-FIXES: cudaMemcpy(device, values, n * sizeof(double), cudaMemcpyHostToDevice);
}

// Each of these moves the one element that is meant.
void single(const double *value, double *first, int n) {
  double *one, *many, seed = 1;
  cudaMalloc(&one, sizeof(double));
  cudaMalloc(&many, n * sizeof(double));
  cudaMemcpy(one, value, sizeof(value), cudaMemcpyHostToDevice);
  cudaMemcpy(many, &seed, sizeof(many), cudaMemcpyHostToDevice);
  cudaMemcpy(first, many, sizeof(many), cudaMemcpyDeviceToHost);
}
