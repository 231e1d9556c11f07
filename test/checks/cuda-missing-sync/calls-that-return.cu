// RUN: %verdicts %s --checks=-*,cuda-missing-sync

__global__ void fill(int *p) { p[threadIdx.x] = 1; }

#define START(stream)                                                          \
  int *m, *d, *e, *pooled;                                                     \
  cudaStream_t s;                                                              \
  cudaStreamCreate(&s);                                                        \
  cudaMallocManaged(&m, 128);                                                  \
  cudaMalloc(&d, 128);                                                         \
  cudaMalloc(&e, 128);                                                         \
  cudaMallocAsync(&pooled, 128, 0);                                            \
  fill<<<1, 32, 0, stream>>>(m);

int within_device() {
  START(0)
  cudaMemcpy(d, e, 128, cudaMemcpyDeviceToDevice);
  cudaMemcpyPeer(d, 0, e, 0, 128);
  return m[0]; // SAFE: Synchronize
}

int none_waits(cudaGraphExec_t graph) {
  START(s)
  cudaFree(pooled);
  cudaStreamQuery(s);
  cudaGraphLaunch(graph, s);
  cudaSetDevice(0);
  return m[0]; // SAFE: Synchronize
}

int destroyed() {
  cudaStream_t s;
  int *m;
  cudaStreamCreate(&s);
  cudaMallocManaged(&m, 128);
  fill<<<1, 32, 0, s>>>(m);
  cudaStreamDestroy(s);
  return m[0]; // SAFE: cudaDeviceSynchronize(); return
}

int other_default() {
  START(s)
  cudaStreamSynchronize(cudaStreamPerThread);
  return m[0]; // SAFE: Synchronize
}

// What follows is right.

int polls() {
  START(s)
  while (cudaStreamQuery(s) == cudaErrorNotReady)
    ;
  return m[0];
}

int through_default() {
  START(cudaStreamPerThread)
  fill<<<1, 32>>>(d);
  fill<<<1, 32, 0, s>>>(e);
  cudaStreamSynchronize(s);
  return m[0];
}
