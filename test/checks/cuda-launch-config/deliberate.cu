// RUN: %verdicts %s
// Launches whose authors have seen to the limits.

__global__ void work(int *p) {}
__global__ void tuned(int *p) {}
__global__ void handed_over(int *p) {}
__global__ void by_handle(int *p) {}
__global__ void elsewhere(int *p);
void allow(const void *kernel, int bytes);

void shared_memory(int *p) {
  cudaFuncSetAttribute(tuned, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  allow((const void *)handed_over, 65536);
  cudaKernel_t handle;
  cudaGetKernel(&handle, (const void *)by_handle);
  tuned<<<1, 32, 65536>>>(p);
  handed_over<<<1, 32, 65536>>>(p);
  by_handle<<<1, 32, 65536>>>(p);
  elsewhere<<<1, 32, 65536>>>(p);
  work<<<1, 32, 65536>>>(p); // FOUND: does not run
}

void fixed_grid(int *p, int n) {
  const int threads = (n + 63) / 64;
  if (threads > 1024)
    return;
  work<<<64, threads>>>(p);
}

void perhaps_swapped(int *p, int n) {
  work<<<64, (n + 63) / 64>>>(p); // UNSAFE: <<<(n + 63) / 64, 64>>>
}
