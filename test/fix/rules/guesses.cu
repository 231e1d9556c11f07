// RUN: %verdicts %s
// Where two repairs fit, the evidence chooses, or neither is applied.

#include <cstdio>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <vector>

__global__ void put(int *p, size_t n) { const size_t i = threadIdx.x; if (i < n) p[i] = 1; }
__global__ void show(const int *p) { printf("%d", p[threadIdx.x]); }

int download() {
  int h[32], *d;
  cudaMalloc(&d, sizeof h);
  put<<<1, 32>>>(d, 32);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyDeviceToHost); // UNSAFE: cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost)
  cudaFree(d);
  return h[3];
}

void download_in_a_loop(std::vector<int> &out) {
  int *d;
  cudaMalloc(&d, 128);
  for (int round = 0; round < 3; ++round) {
    put<<<1, 32>>>(d, 32);
    cudaMemcpy(d, out.data(), 128, cudaMemcpyDeviceToHost); // UNSAFE: cudaMemcpy(out.data(), d, 128, cudaMemcpyDeviceToHost)
    printf("%d", out[0]);
    show<<<1, 32>>>(d);
  }
  cudaFree(d);
}

void upload() {
  int h[32], *e;
  for (int i = 0; i < 32; ++i)
    h[i] = i;
  cudaMalloc(&e, sizeof h);
  cudaMemcpy(e, h, sizeof h, cudaMemcpyDeviceToHost); // UNSAFE: cudaMemcpy(e, h, sizeof h, cudaMemcpyHostToDevice)
  show<<<1, 32>>>(e);
  cudaFree(e);
}

void no_evidence() {
  int h[32], *d;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyDeviceToHost); // DECLINED: two repairs fit
  cudaFree(d);
}

void size_or_count(size_t room) {
  int *d;
  cudaMalloc(&d, room); // UNSAFE: room * sizeof(int)
  put<<<1, 32>>>(d, room);
  cudaFree(d);
}

void bytes_as_count(size_t n) {
  const size_t bytes = n * sizeof(int);
  int *d;
  cudaMalloc(&d, bytes);
  put<<<1, 32>>>(d, bytes); // UNSAFE: (d, bytes / sizeof(int))
  cudaFree(d);
}

void room_to_spare(const thrust::device_vector<int> &in) {
  thrust::device_vector<int> spare, exact;
  spare.reserve(2 * in.size());
  exact.reserve(in.size());
  thrust::copy(in.begin(), in.end(), spare.begin()); // UNSAFE: spare.resize(in.size());
  thrust::copy(in.begin(), in.end(), exact.begin()); // SAFE: exact.resize(in.size());
}

void one_side_known(float *outside) {
  float *d, *pinned;
  cudaMalloc(&d, 4);
  cudaMallocHost(&pinned, 4);
  cudaMemset(d, 0, 4);
  cudaMemcpy(outside, d, 4, cudaMemcpyHostToDevice); // UNSAFE: (outside, d, 4, cudaMemcpyDefault)
  cudaMemcpy(outside, d, 4, cudaMemcpyHostToHost); // SAFE: (outside, d, 4, cudaMemcpyDefault)
  cudaMemset(d, 0, 4);
  cudaMemcpy(pinned, d, 4, cudaMemcpyHostToDevice); // UNSAFE: (pinned, d, 4, cudaMemcpyDeviceToHost)
  *outside = *pinned;
  cudaFreeHost(pinned);
  cudaFree(d);
}

float wait_before_doubt(const float *d, int n, cudaStream_t s) {
  float *pinned;
  cudaMallocHost(&pinned, n * sizeof(float));
  cudaMemcpyAsync(pinned, d, n * sizeof(float), cudaMemcpyDeviceToHost, s);
  float sum = pinned[n / 2];
  sum += pinned[0]; // SAFE: cudaStreamSynchronize(s); float sum =
  cudaFreeHost(pinned);
  return sum;
}

__global__ void clear(char *p, size_t n) { const size_t i = threadIdx.x; if (i < n) p[i] = 0; }

void bytes_as_bytes(size_t n) {
  const size_t bytes = n * sizeof(int);
  int *d;
  cudaMalloc(&d, bytes);
  clear<<<1, 32>>>((char *)d, bytes);
  cudaFree(d);
}
