// RUN: %verdicts %s --checks=-*,cuda-use-after-free

#include <thrust/device_vector.h>

__global__ void fill(int *p) { p[threadIdx.x] = 1; }

int reads() {
  int *m;
  cudaMallocManaged(&m, 128);
  cudaDeviceReset();
  return m[0]; // FOUND: has been freed
}

void vector_outlives() {
  thrust::device_vector<int> v(32);
  cudaDeviceReset(); // FOUND: this frees the elements of 'v'
}

void after_graph(cudaGraphExec_t graph) {
  int *d;
  cudaMalloc(&d, 128);
  cudaFree(d);
  cudaGraphLaunch(graph, 0);
  fill<<<1, 32>>>(d); // FOUND: has been freed
}

// What follows is right.

void vector_ends_first() {
  thrust::device_vector<int> empty;
  { thrust::device_vector<int> v(32); }
  cudaDeviceReset();
}

void other_device() {
  int *d;
  cudaMalloc(&d, 128);
  cudaSetDevice(1);
  cudaDeviceReset();
  cudaFree(d);
}

void freed_by_graph(cudaStream_t s, cudaGraph_t *graph) {
  int *d;
  cudaMallocAsync(&d, 128, s);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaFreeAsync(d, s);
  cudaStreamEndCapture(s, graph);
  fill<<<1, 32, 0, s>>>(d);
}

void allocated_by_graph(int *ofGraph, cudaGraphExec_t graph) {
  cudaFree(ofGraph);
  cudaGraphLaunch(graph, 0);
  fill<<<1, 32>>>(ofGraph);
}
