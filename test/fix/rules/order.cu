// RUN: %verdicts %s
// Order on a stream, and destructors, are kept.

#include <new>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <vector>

__global__ void put(int *p) { p[threadIdx.x] = 1; }

bool stream_ordered(cudaStream_t s, bool early) {
  int *d;
  cudaMallocAsync(&d, 128, s);
  put<<<1, 32, 0, s>>>(d);
  if (early)
    return false; // SAFE: cudaFreeAsync(d, s); return false;
  cudaFreeAsync(d, s);
  return true;
}

bool on_two_streams(cudaStream_t s, cudaStream_t t, bool early) {
  int *d;
  cudaMallocAsync(&d, 128, s);
  cudaStreamSynchronize(s);
  put<<<1, 32, 0, t>>>(d);
  if (early)
    return true; // UNSAFE: cudaFreeAsync(d, s); return true;
  cudaFreeAsync(d, t);
  return false;
}

void wrong_family(cudaStream_t s) {
  int *e;
  cudaMallocAsync(&e, 128, s);
  free(e); // SAFE: cudaFreeAsync(e, s);
}

struct Log { ~Log(); };
void destructor() {
  Log *p;
  cudaMallocManaged(&p, sizeof(Log));
  new (p) Log;
  delete p; // SAFE: if (p) p->~Log(); cudaFree(p);
}

void copy_on_stream(cudaStream_t s, thrust::device_vector<int> &d, std::vector<int> &h) {
  thrust::copy(thrust::cuda::par.on(s), d.begin(), d.end(), h.begin()); // SAFE: cudaStreamSynchronize(s); thrust::copy(d.begin(),
  thrust::copy(thrust::device, d.begin(), d.end(), h.begin()); // SAFE: h.begin()); thrust::copy(d.begin(),
}

__device__ int counter;
int default_stream(cudaStream_t s, int *p) {
  put<<<1, 32, 0, s>>>(p);
  return counter; // UNSAFE: cudaMemcpyFromSymbol
}

__host__ __device__ int on_both_sides() {
  return counter; // DECLINED: can also run on the GPU
}
int caller() { return on_both_sides(); }
