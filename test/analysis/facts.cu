// RUN: cuda-tidy %s --dump=memory \
// RUN:   --config="{CheckOptions: {cuda-tidy.DeviceAllocators: pool_take}}" -- \
// RUN:   | FileCheck %s

#include <memory>
#include <thrust/device_vector.h>
#include <vector>

// The analysis records this call, and it changes nothing.
#define PROBE(pointer) cudaHostUnregister((void *)(pointer))

void elsewhere(float **);
float *pool_take(size_t);

void spaces(float *given, int n) {
  float *device, *managed, *pinned, local[3];
  cudaMalloc(&device, n * sizeof(float));
  cudaMallocManaged(&managed, 8);
  cudaMallocHost(&pinned, 16);
  PROBE(device + 2);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory, alive, byte 8 of 4*$1, from line [[@LINE-4]]
  PROBE(managed);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([managed memory, alive, byte 0 of 8, from line [[@LINE-5]]
  PROBE(&pinned[n]);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([pinned host memory, alive, byte 4*$1 of 16
  PROBE(local);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([host memory, alive, byte 0 of 12
  PROBE(given);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister(unknown)
  PROBE(pool_take(4));
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory, alive
  cudaHostRegister(local, 12, 0);
  PROBE(local);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([pinned host memory
}

void paths(bool flag) {
  float *a, *b, *maybe = nullptr;
  cudaMalloc(&a, 4);
  cudaMalloc(&b, 4);
  PROBE(flag ? a : b);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory, alive, byte 0 of 4
  PROBE(flag ? a : new float);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister(unknown)
  if (flag) {
    cudaMalloc(&maybe, 4);
    cudaFree(a);
  }
  PROBE(maybe);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory, uncertain
  PROBE(a);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory, uncertain
  switch (sizeof(float)) {
  case 4:
    cudaFree(b);
    break;
  default:
    b = nullptr;
  }
  PROBE(b);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory, freed
  elsewhere(&b);
  PROBE(b);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister(unknown)
}

template <typename T> class Owner {
public:
  explicit Owner(size_t n) { cudaMalloc(&data_, n * sizeof(T)); }
  ~Owner() { cudaFree(data_); }
  T *get() const { return data_; }

private:
  T *data_;
};

void owners(const Owner<double> &given) {
  double *kept;
  {
    Owner<double> owner(3);
    auto second = [&] { return owner.get() + 1; };
    kept = second();
    PROBE(kept);
    // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory, alive, byte 8 of 24
  }
  PROBE(kept);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory, freed
  PROBE(given.get());
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory, alive, byte 0 of ?
  std::shared_ptr<double> shared(given.get(), cudaFree);
  PROBE(shared.get());
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory
}

void vectors(int n) {
  thrust::device_vector<int> v(2), other;
  int *raw = thrust::raw_pointer_cast(&v[1]);
  PROBE(raw);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory, alive, byte 4 of 8
  other.swap(v);
  PROBE(v.data().get());
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory, alive, byte 0 of 0
  PROBE(raw);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory, alive
  other.push_back(1);
  PROBE(raw);
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([device memory, reallocated
  std::vector<int> host(other.begin(), other.end());
  PROBE(&*host.end());
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([host memory, alive, byte 12 of 12
  for (int i = 0; i < n; ++i)
    host.push_back(i);
  PROBE(host.data());
  // CHECK: :[[@LINE-1]]:{{.*}} call cudaHostUnregister([host memory, alive, byte 0 of 4*$
}
