// RUN: %verdicts %s --checks=-*,cuda-handle-misuse

__global__ void step() {}

void launches() {
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaStreamDestroy(s);
  step<<<1, 1, 0, s>>>(); // FOUND: 's' is used after it was destroyed
  cudaStreamSynchronize(s);
}

void twice(cudaEvent_t e) {
  cudaEventDestroy(e);
  cudaEventDestroy(e); // FOUND: after it was destroyed
}

void after_reset() {
  cudaEvent_t e;
  cudaEventCreate(&e);
  cudaDeviceReset();
  cudaEventRecord(e); // FOUND: after it was destroyed
}

void as_memory(cudaArray_t array, const float *h) {
  cudaMemcpy(array, h, 16, cudaMemcpyHostToDevice); // FOUND: the handle of an array
  cudaFree((void *)array); // FOUND: cudaFree takes it for
}

// What follows is right.

void made_again(int n) {
  cudaStream_t s;
  for (int i = 0; i < n; ++i) {
    cudaStreamCreate(&s);
    step<<<1, 1, 0, s>>>();
    cudaStreamDestroy(s);
  }
}

void table(int n) {
  cudaStream_t all[8];
  for (int i = 0; i < n; ++i)
    cudaStreamCreate(&all[i]);
  for (int i = 0; i < n; ++i) {
    cudaStreamSynchronize(all[i]);
    cudaStreamDestroy(all[i]);
  }
}

void given_table(cudaEvent_t *all, int n) {
  for (int i = 0; i < n; ++i)
    cudaEventDestroy(all[i]);
}

void sometimes(cudaStream_t s, bool owned) {
  if (owned)
    cudaStreamDestroy(s);
  else
    cudaStreamSynchronize(s);
}

void copies_handle(cudaArray_t array, cudaArray_t *d) {
  cudaMemcpy(d, &array, sizeof(array), cudaMemcpyHostToDevice);
}
