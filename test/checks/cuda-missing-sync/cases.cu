// RUN: %check-rule %s cuda-missing-sync

#include <cstdio>

__global__ void write(int *p) { p[threadIdx.x] = 1; }
__global__ void read(const int *p, int *out) { *out = p[threadIdx.x]; }
__managed__ int total;
__global__ void add() { atomicAdd(&total, 1); }

int managed(int n) {
  int *m, sum = 0;
  cudaMallocManaged(&m, 16);
  write<<<1, 4>>>(m);
  // CHECK-FIXES: cudaDeviceSynchronize();
  for (int i = 0; i < n; ++i)
    sum += m[i];
    // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: the host reads 'm' while 'write' may still be writing it
  add<<<1, 4>>>();
  // CHECK-FIXES: cudaDeviceSynchronize();
  return sum + total;
  // CHECK-MESSAGES: :[[@LINE-1]]:16: warning: the host reads 'total' while 'add' may still be writing it
}

void streams(int *d) {
  int *h;
  cudaMallocHost(&h, 16);
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaMemcpyAsync(h, d, 16, cudaMemcpyDeviceToHost, a);
  cudaStreamSynchronize(b);
  // CHECK-FIXES: cudaStreamSynchronize(a);
  std::printf("%d\n", h[1]);
  // CHECK-MESSAGES: :[[@LINE-1]]:23: warning: the host reads 'h' while asynchronous work may still be writing it
  cudaStreamSynchronize(a);
  cudaMemcpyAsync(d, h, 16, cudaMemcpyHostToDevice, b);
  // CHECK-FIXES: cudaStreamSynchronize(b);
  h[0] = 2;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host writes 'h' while asynchronous work may still be reading it
}

void event_too_early(int *d, cudaEvent_t unused) {
  int *h;
  cudaMallocHost(&h, 4);
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done);
  cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost);
  cudaEventSynchronize(done);
  // CHECK-FIXES: cudaDeviceSynchronize();
  std::printf("%d\n", *h);
  // CHECK-MESSAGES: :[[@LINE-1]]:23: warning: the host reads 'h' while asynchronous work may still be writing it
}

// What follows is right.

void wait_somehow();

int right(int *d, cudaStream_t given, int n) {
  int *m, *h, sum = 0;
  cudaMallocManaged(&m, 16);
  cudaMallocHost(&h, 32);
  write<<<1, 4>>>(m);
  cudaMemcpy(&sum, d, 4, cudaMemcpyDeviceToHost);
  sum += m[0];
  read<<<1, 4>>>(m, d);
  sum += m[0];
  write<<<1, 4, 0, given>>>(m);
  wait_somehow();
  sum += m[0];

  cudaStream_t streams[2];
  cudaEvent_t done;
  cudaEventCreate(&done);
  for (cudaStream_t &each : streams)
    cudaStreamCreate(&each);
  for (int i = 0; i < n; ++i) {
    h[i] = i;
    cudaMemcpyAsync(d + i, h + i, 4, cudaMemcpyHostToDevice, streams[i % 2]);
  }
  for (int i = 0; i < 2; ++i)
    cudaStreamSynchronize(streams[i]);
  h[0] = 0;
  write<<<1, 4, 0, streams[0]>>>(m);
  cudaEventRecord(done, streams[0]);
  cudaStreamWaitEvent(streams[1], done);
  cudaStreamSynchronize(streams[1]);
  return sum + m[0];
}
