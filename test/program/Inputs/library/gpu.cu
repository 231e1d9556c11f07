#include "gpu.h"
#include <cstdio>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

__global__ void twice(float *data, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    data[i] *= 2;
}
__global__ void ones(float *data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}
__global__ void addOne(Image image) {
  if (threadIdx.x < image.count)
    image.pixels[threadIdx.x] += 1;
}

float *deviceFloats(size_t count) {
  float *made;
  cudaMalloc(&made, count * sizeof(float));
  return made;
}
void managedFloats(float **out, size_t count) {
  cudaMallocManaged(out, count * sizeof(float));
}
float *floats(size_t count, bool onDevice) {
  return onDevice ? deviceFloats(count) : new float[count];
}
Image deviceImage(int count) { return {deviceFloats(count), count}; }
void release(float *data) {
  if (data)
    cudaFree(data);
}
void releaseAndClear(float *&data) {
  if (data) {
    cudaFree(data);
    data = nullptr;
  }
}
static float *kept;
void keep(float *data) { kept = data; }
void scale(float *data, int count) {
  twice<<<(count + 255) / 256, 256>>>(data, count);
}
void scaleIf(float *data, int count, bool onDevice) {
  if (onDevice)
    scale(data, count);
  else
    data[0] *= 2;
}
void fillBlocks(float *data, int blocks, int threads) {
  ones<<<blocks, threads>>>(data);
}
void brighten(Image image) { addOne<<<1, 256>>>(image); }
void upload(float *to, const float *from, size_t count) {
  cudaMemcpy(to, from, count * sizeof(float), cudaMemcpyHostToDevice);
}
void clear(void *data, size_t bytes) { cudaMemset(data, 0, bytes); }
void sortOnDevice(float *data, int count) {
  thrust::sort(thrust::device, data, data + count);
}
void finish() { cudaDeviceSynchronize(); }
void say(const char *text) { std::puts(text); }

static float *room;
void setUp(int count) { room = deviceFloats(count); }
void tearDown() { cudaFree(room); }
float *workspace() { return room; }

Buffer::Buffer(size_t count) { cudaMalloc(&raw, count * sizeof(float)); }
Buffer::~Buffer() { cudaFree(raw); }
float *Buffer::data() { return raw; }
