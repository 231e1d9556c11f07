// RUN: %check-on-gpu %s

#include <cstdio>
#include <new>

struct Log {
  ~Log() { std::puts("closed"); }
};

int main() {
  Log *log;
  cudaMallocManaged(&log, sizeof(Log));
  new (log) Log;
  delete log;
  // CHECK: closed
  int *scratch;
  cudaMallocAsync(&scratch, 4, cudaStreamPerThread);
  free(scratch);
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  // CHECK: cudaSuccess
}
