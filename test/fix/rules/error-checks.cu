// RUN: %verdicts %s
// A new call gets the check that the code around it uses.

inline void must(cudaError_t status, int line) { if (status != cudaSuccess) exit(line); }
#define MUST(call) must(call, __LINE__)
#define TRY(call) do { if ((call) != cudaSuccess) return -1; } while (0)
__global__ void put(int *p) { *p = 1; }

int returning(int *m) {
  TRY(cudaMallocManaged(&m, 4)); // FOUND: cuda-pointer-indirection
  return 0;
}

void no_check_fits() {
  int *m;
  cudaMallocManaged(&m, 4);
  put<<<1, 1>>>(m);
  *m = 0; // SAFE: (m); cudaDeviceSynchronize(); *m
  cudaFree(m);
}

float own_check(const float *d, cudaStream_t s) {
  float *h;
  MUST(cudaMallocHost(&h, 4));
  MUST(cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s));
  // Read the value back.
  const float v = h[0]; // SAFE: MUST(cudaStreamSynchronize(s)); // Read
  MUST(cudaFreeHost(h));
  return v;
}

void check_of_the_file() {
  int *m;
  cudaMallocManaged(&m, 4);
  put<<<1, 1>>>(m);
  *m = 1; // SAFE: MUST(cudaDeviceSynchronize()); *m = 1
  cudaFree(m);
}

void must_not_throw() noexcept {
  int *m;
  cudaMallocManaged(&m, 4);
  put<<<1, 1>>>(m);
  *m = 2; // SAFE: (m); cudaDeviceSynchronize(); *m = 2
  cudaFree(m);
}
