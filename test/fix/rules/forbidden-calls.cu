// A fix adds no call where the runtime forbids one, and its wait covers all paths.
// RUN: %verdicts %s

#include <cstdio>

__device__ int counter;
__global__ void touch(float *p) { p[threadIdx.x] = 1; }

static void show() {
  printf("%d", counter); // UNSAFE: cudaMemcpyFromSymbol
}
static void callback(void *) { show(); }
void queue(cudaStream_t s) { cudaLaunchHostFunc(s, callback, nullptr); }

int record(cudaStream_t s, cudaGraph_t *graph, float *p, int n) {
  float *d;
  cudaMalloc(&d, 64);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  if (n == 0)
    return 1; // UNSAFE: cudaFree(d); return 1;
  cudaStreamEndCapture(s, graph);
  if (n == 1)
    return 2; // SAFE: cudaFree(d); return 2;
  cudaFree(d);
  return 0;
}

float two_streams() {
  cudaStream_t s, t;
  cudaStreamCreate(&s);
  cudaStreamCreate(&t);
  float *m;
  cudaMallocHost(&m, 128);
  touch<<<1, 16, 0, s>>>(m);
  touch<<<1, 16, 0, t>>>(m + 16);
  const float sum = m[0]; // SAFE: cudaDeviceSynchronize(); const float sum
  cudaFreeHost(m);
  cudaStreamDestroy(s);
  cudaStreamDestroy(t);
  return sum;
}

float jump_into_loop(int n) {
  float *m, sum = 0;
  cudaMallocManaged(&m, 128);
  touch<<<1, 16>>>(m);
  if (n)
    goto middle;
  while (sum < 9) {
    sum += m[0]; // SAFE: { cudaDeviceSynchronize(); sum += m[0];
  middle:
    sum += 1;
  }
  cudaFree(m);
  return sum;
}
