// RUN: %check-on-gpu %s

#include <cstdio>

__global__ void sum(const unsigned char *in, float *total) {
  *total += in[blockIdx.x * blockDim.x + threadIdx.x];
}

__global__ void count(int *threads) { ++threads[threadIdx.x % 2]; }

__global__ void histogram(const unsigned char *in, int *bins) {
  bins[in[blockIdx.x * blockDim.x + threadIdx.x]]++;
}

int main() {
  unsigned char *in;
  float *total;
  int *threads, *bins;
  cudaMallocManaged(&in, 1024);
  cudaMallocManaged(&total, sizeof(float));
  cudaMallocManaged(&threads, 2 * sizeof(int));
  cudaMallocManaged(&bins, 4 * sizeof(int));
  for (int i = 0; i < 1024; ++i)
    in[i] = i % 4;
  cudaMemset(total, 0, sizeof(float));
  cudaMemset(threads, 0, 2 * sizeof(int));
  cudaMemset(bins, 0, 4 * sizeof(int));
  sum<<<4, 256>>>(in, total);
  count<<<4, 256>>>(threads);
  histogram<<<4, 256>>>(in, bins);
  cudaDeviceSynchronize();
  std::printf("%.0f %d %d\n", *total, threads[1], bins[3]);
  cudaFree(in);
  cudaFree(total);
  cudaFree(threads);
  cudaFree(bins);
}

// CHECK: 1536 512 256
