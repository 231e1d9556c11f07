// RUN: %verdicts %s
// Each side of a function is followed only from that side.

__constant__ int device_primes[4] = {2, 3, 5, 7};
static const int host_primes[4] = {2, 3, 5, 7};

__host__ __device__ int by_if(int i) {
#ifdef __CUDA_ARCH__
  return device_primes[i];
#else
  return host_primes[i];
#endif
}

#if defined(__CUDA_ARCH__)
#define ON_DEVICE 1
#define PRIMES device_primes
__device__ __host__ inline int whole(int i) { return device_primes[i]; }
#else
#define ON_DEVICE 0
#define PRIMES host_primes
__device__ __host__ inline int whole(int i) { return host_primes[i]; }
#endif
__host__ __device__ int by_macro(int i) { return PRIMES[i]; }
__host__ __device__ int by_flag(int i) {
#if ON_DEVICE
  return device_primes[i];
#else
  return host_primes[i];
#endif
}

struct Mirror {
  float *host, *device;
  __host__ __device__ float &at(int i) {
#ifdef __CUDA_ARCH__
    return device[i];
#else
    return host[i];
#endif
  }
};
__global__ void set(Mirror m) { m.at(threadIdx.x) = by_if(0); }

int right() {
  Mirror m;
  m.host = new float[4];
  cudaMalloc(&m.device, 4 * sizeof(float));
  m.at(0) = 2;
  set<<<1, 4>>>(m);
  cudaFree(m.device);
  delete[] m.host;
  return by_if(0) + by_macro(1) + by_flag(2) + whole(3);
}

void wrong_on_the_device() {
  Mirror m;
  m.host = m.device = new float[4];
  set<<<1, 4>>>(m); // FOUND: cuda-shallow-copy
}
