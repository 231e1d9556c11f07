// RUN: %check-rule %s cuda-mismatched-free

#include <cstdlib>
#include <memory>
#include <thrust/device_vector.h>

#define CHECK(call) if ((call) != cudaSuccess) std::abort()

void families() {
  float *device, *pinned, *managed;
  cudaMalloc(&device, 4);
  cudaMallocHost(&pinned, 4);
  cudaMallocManaged(&managed, 4);
  float *plain = (float *)std::malloc(4), *array = new float[1];
  std::free(device);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: free cannot release this device memory, which needs cudaFree
  // CHECK-FIXES: CHECK(cudaFree(device));
  CHECK(cudaFree(pinned));
  // CHECK-MESSAGES: :[[@LINE-1]]:9: warning: cudaFree cannot release this pinned host memory, which needs cudaFreeHost
  // CHECK-FIXES: CHECK(cudaFreeHost(pinned));
  delete[] managed;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: delete[] cannot release this managed memory, which needs cudaFree
  // CHECK-FIXES: CHECK(cudaFree(managed));
  CHECK(cudaFree(plain));
  // CHECK-MESSAGES: :[[@LINE-1]]:9: warning: cudaFree cannot release this host memory, which needs free
  // CHECK-FIXES: free(plain);
  cudaFreeHost(array);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: cudaFreeHost cannot release this host memory, which needs delete[]
  // CHECK-FIXES: delete[] array;
}

void not_its_own(thrust::device_vector<int> &v) {
  int local[2];
  cudaFree(local);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: cudaFree cannot release this host memory, which was not allocated
  cudaFree(v.data().get());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: cudaFree cannot release this device memory, which its vector owns
  int *d;
  cudaMalloc(&d, 4);
  std::unique_ptr<int> owner(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:24: warning: delete cannot release this device memory, which needs cudaFree
}

class Staging {
public:
  Staging() { cudaHostAlloc(&buffer_, 4, 0); }
  ~Staging() { delete buffer_; }
  // CHECK-MESSAGES: :[[@LINE-1]]:16: warning: delete cannot release this pinned host memory, which needs cudaFreeHost
  // CHECK-FIXES: ~Staging() { cudaFreeHost(buffer_); }

private:
  char *buffer_;
};

void other_ways() {
  int *moved, *shared;
  cudaMalloc(&moved, 8);
  cudaMalloc(&shared, 8);
  cudaFree(moved + 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: cudaFree needs the pointer that the allocation returned
  std::shared_ptr<int> owner(shared);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: delete cannot release this device memory
}

// What follows is right.

void right(bool pin, void *unknown, cudaStream_t stream) {
  float *p, *pooled;
  if (pin)
    cudaMallocHost(&p, 4);
  else
    p = (float *)std::malloc(4);
  if (pin)
    cudaFreeHost(p);
  else
    std::free(p);
  cudaFree(unknown);
  cudaMallocAsync(&pooled, 4, stream);
  cudaFree(pooled);
}
