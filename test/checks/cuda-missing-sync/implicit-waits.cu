// RUN: %verdicts %s
// Calls that wait by themselves, and work that has not begun.

__global__ void put(int *p) { p[threadIdx.x] = 1; }

int host_to_host(cudaStream_t s) {
  int *a, *b;
  cudaMallocHost(&a, 128), cudaMallocHost(&b, 128);
  cudaMemcpyAsync(b, a, 128, cudaMemcpyHostToHost, s);
  cudaMemcpyAsync(b, a, 128, cudaMemcpyDefault, s);
  const int first = b[0];
  cudaFreeHost(a), cudaFreeHost(b);
  return first;
}

int set_waits() {
  int *m, *d;
  cudaMallocManaged(&m, 128), cudaMalloc(&d, 128);
  put<<<1, 32>>>(m);
  cudaMemset(m, 0, 4);
  int sum = m[5];
  put<<<1, 32>>>(m);
  cudaMemset(d, 0, 4);
  sum += m[5]; // FOUND: cuda-missing-sync
  cudaFree(m), cudaFree(d);
  return sum;
}

void captured(cudaStream_t s, int *d) {
  int *h;
  cudaMallocHost(&h, 4);
  cudaGraph_t graph;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(d, h, 4, cudaMemcpyHostToDevice, s);
  h[0] = 1;
  cudaStreamEndCapture(s, &graph);
  h[0] = 2;
  cudaMemcpyAsync(d, h, 4, cudaMemcpyHostToDevice, s);
  h[0] = 3; // FOUND: cuda-missing-sync
  cudaFreeHost(h);
  cudaGraphDestroy(graph);
}
