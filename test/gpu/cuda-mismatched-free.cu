// RUN: %check-on-gpu %s

#include <cstdio>
#include <cstdlib>

#define CHECK(call) if ((call) != cudaSuccess) std::exit(1)

int main() {
  int *managed, *pinned, *plain = new int[2];
  CHECK(cudaMallocManaged(&managed, sizeof(int)));
  CHECK(cudaMallocHost(&pinned, sizeof(int)));
  std::free(managed);
  CHECK(cudaFree(pinned));
  CHECK(cudaFree(plain));
  std::puts("all released");
  // CHECK: all released
}
