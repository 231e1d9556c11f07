// RUN: %verdicts %s --checks=-*,cuda-missing-sync,cuda-launch-config -- --default-stream per-thread

__global__ void fill(int *p) { p[threadIdx.x] = 1; }

int waits_for_own() {
  int *m, *n;
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaMallocManaged(&m, 128);
  cudaMallocManaged(&n, 128);
  fill<<<1, 32, 0, s>>>(m);
  fill<<<1, 32>>>(n);
  cudaStreamSynchronize(0);
  const int first = n[0];
  return first + m[0]; // SAFE: cudaStreamSynchronize(s); return
}

void by_function(int *p) {
  void *arguments[] = {&p};
  cudaLaunchKernel((void *)fill, dim3(1), dim3(2048), arguments, 0, 0); // FOUND: cuda-launch-config
}
