// RUN: %verdicts %s
// A part of a buffer may have as many bytes as the whole has elements.

#include <vector>

static void upload(float *to, const float *from, size_t bytes) {
  cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice);
}

void quarters(const float *in, size_t part) {
  const int n = 1024, per = n / 4;
  std::vector<float> host(n);
  float *d, *e;
  cudaMalloc(&d, n * sizeof(float));
  for (int c = 0; c < 4; ++c)
    upload(d + c * per, host.data() + c * per, per * sizeof(float));
  cudaMalloc(&e, 4 * part);
  cudaMemcpy(e, in, part, cudaMemcpyHostToDevice);
  const int header = 1024;
  cudaMemcpy(d, in, header, cudaMemcpyHostToDevice); // UNSAFE: header * sizeof(float)
  cudaMemcpy(d, in, n, cudaMemcpyHostToDevice); // SAFE: in, n * sizeof(float)
  cudaFree(d), cudaFree(e);
}
