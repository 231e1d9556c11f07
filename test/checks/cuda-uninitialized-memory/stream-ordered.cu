// RUN: %check-rule %s cuda-uninitialized-memory

__global__ void count(int *total) { atomicAdd(total, 1); }

void run(cudaStream_t stream, cudaMemPool_t pool) {
  int *total, *pooled;
  cudaMallocAsync(&total, sizeof(int), stream);
  // CHECK-FIXES: cudaMemsetAsync(total, 0, sizeof(int), stream);
  count<<<1, 32, 0, stream>>>(total);
  // CHECK-MESSAGES: :[[@LINE-1]]:31: warning: nothing has been written
  cudaMallocAsync(&pooled, sizeof(int), pool, stream);
  // CHECK-FIXES: cudaMemsetAsync(pooled, 0, sizeof(int), stream);
  count<<<1, 32, 0, stream>>>(pooled);
  // CHECK-MESSAGES: :[[@LINE-1]]:31: warning: nothing has been written
}
