// RUN: %verdicts %s
// Memory from device calls that the host can reach all the same.

__managed__ int total;
__device__ int hidden;

int symbols() {
  int *p, *q;
  cudaGetSymbolAddress((void **)&p, total);
  cudaGetSymbolAddress((void **)&q, hidden);
  return *p +
         *q; // FOUND: cuda-host-access-to-device-memory
}

void pools(cudaMemPool_t pool, int *d) {
  int *a, *b;
  cudaMallocFromPoolAsync((void **)&a, 128, pool, 0);
  cudaMallocAsync(&b, 128, pool, 0);
  cudaStreamSynchronize(0);
  a[0] = b[0];
  cudaMemcpy(d, a, 128, cudaMemcpyHostToDevice);
  cudaFreeAsync(a, 0), cudaFreeAsync(b, 0);
}
