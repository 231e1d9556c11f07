// RUN: %verdicts %s --config="{CheckOptions: {cuda-tidy.EmptyGrids: true}}"
// RUN: %status 0 cuda-tidy %s --

#include <algorithm>

__global__ void work(int *p, int n);

void may_be_empty(int *p, int n, int threads) {
  work<<<(n + 255) / 256, 256>>>(p, n); // FOUND: '(n + 255) / 256' is zero when there is no data
  work<<<(n + threads - 1) / threads, threads>>>(p, n); // FOUND: empty grid
  work<<<n, 256>>>(p, n); // FOUND: empty grid
}

void never_empty(int *p, int n, const cudaDeviceProp &device) {
  work<<<n / 256 + 1, 256>>>(p, n);
  work<<<(n - 1) / 256 + 1, 256>>>(p, n);
  work<<<std::max(1, (n + 255) / 256), 256>>>(p, n);
  work<<<device.multiProcessorCount, 256>>>(p, n);
  if (n == 0)
    return;
  work<<<(n + 255) / 256, 256>>>(p, n);
}

#ifdef WITH_FAULT
void start(int *p, int n, int threads) { work<<<n, threads>>>(p, n); }
void certain(int *p) { start(p, 1, 2048); }
#endif
// RUN: %status 1 cuda-tidy %s --config="{CheckOptions: {cuda-tidy.EmptyGrids: true}}" -- -DWITH_FAULT | grep 'has 2048 threads'
