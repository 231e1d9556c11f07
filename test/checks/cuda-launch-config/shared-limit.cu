// RUN: %verdicts %s --checks=-*,cuda-launch-config

constexpr int K = 1024;

__device__ int staged(int v) {
  __shared__ int tile[4 * K];
  tile[threadIdx.x] = v;
  return tile[0];
}
__global__ void both(int *p) {
  __shared__ int own[4 * K];
  own[threadIdx.x] = staged(1) + staged(2);
  *p = own[0];
}
template <bool Stages> __global__ void optional(int *p) {
  if (Stages)
    *p = staged(1);
}
template <bool Stages> __global__ void leaves(int *p) {
  if (!Stages)
    return;
  *p = staged(1);
}
__device__ int perhaps(bool stages) { return stages ? staged(1) : 0; }
__global__ void dropped(int *p) {
  __shared__ int unused[4 * K], stored[4 * K], measured[4 * K];
  stored[threadIdx.x] = 1;
  *p = sizeof(measured) + perhaps(false);
}

void with_static(int *p) {
  both<<<1, 32, 16 * K>>>(p);
  both<<<1, 32, 16 * K + 4>>>(p); // FOUND: 32768 static and 16388 dynamic bytes
  optional<true><<<1, 32, 48 * K>>>(p); // FOUND: 16384 static
  optional<false><<<1, 32, 48 * K>>>(p);
  leaves<true><<<1, 32, 48 * K>>>(p); // FOUND: 16384 static
  leaves<false><<<1, 32, 48 * K>>>(p);
  dropped<<<1, 32, 48 * K>>>(p);
}

template <int Tag> __global__ void work(int *p) {}
#define RAISE(kernel, bytes) cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)

void attributes(int *p, cudaFuncAttribute which, int bytes) {
  int blocks;
  cudaFuncSetAttribute(work<0>, cudaFuncAttributePreferredSharedMemoryCarveout, 100);
  cudaFuncSetCacheConfig((const void *)&work<0>, cudaFuncCachePreferShared);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, work<0>, 32, 64 * K);
  work<0><<<1, 32, 64 * K>>>(p); // FOUND: without cudaFuncSetAttribute
  RAISE(work<1>, 64 * K);
  work<1><<<1, 32, 64 * K>>>(p);
  work<1><<<1, 32, 65 * K>>>(p); // FOUND: more than the 65536 that cudaFuncSetAttribute allows
  RAISE(work<2>, bytes);
  work<2><<<1, 32, 64 * K>>>(p);
  cudaFuncSetAttribute(work<3>, which, 100);
  work<3><<<1, 32, 64 * K>>>(p);
  const void *kernel = (const void *)work<4>;
  RAISE(kernel, 64 * K);
  void *arguments[] = {&p};
  cudaLaunchKernel(kernel, 1, 32, arguments, 64 * K, 0);
}
