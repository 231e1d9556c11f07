// REQUIRES: cuda-13
// RUN: %verdicts %s

float copies(const float *from, cudaMemcpyAttributes how) {
  float *first, *second;
  cudaMallocHost(&first, 64);
  cudaMallocHost(&second, 64);
  void *to[] = {first, second};
  const void *sources[] = {from, from + 16};
  size_t sizes[] = {64, 64}, start = 0;
  cudaMemcpyBatchAsync(to, sources, sizes, 2, &how, &start, 1, cudaStreamPerThread);
  cudaStreamSynchronize(cudaStreamPerThread);
  float value = second[0];
  sizes[0] = 128;
  cudaMemcpyBatchAsync(to, sources, sizes, 2, &how, &start, 1, cudaStreamPerThread); // FOUND: 128 bytes, where there are 64
  value += second[0]; // FOUND: cuda-missing-sync
  cudaFreeHost(first);
  cudaFreeHost(second);
  return value;
}
