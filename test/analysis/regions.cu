// Pitched and 3D memory, host functions and the driver API.
// RUN: %verdicts %s

#include <cuda.h>
#include <cstdlib>

__global__ void fill(float *out) { out[threadIdx.x] = 1; }

void pitches(int width, int height, const float *from) {
  float *image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, width * sizeof(float), height);
  cudaMemcpy2D(image, pitch, from, width * sizeof(float), width * sizeof(float), height, cudaMemcpyHostToDevice);
  cudaMemcpy2D(image, pitch, from, width, width * sizeof(float), height, cudaMemcpyHostToDevice); // FOUND: the pitch 'width' is less
  cudaFree(image);
}

void rows(const float *image, size_t pitch) {
  float tile[4][8];
  cudaMemcpy2D(tile, 32, image, pitch, 32, 4, cudaMemcpyDeviceToHost);
  cudaMemcpy2D(&tile[0][7], 32, image, pitch, 4, 4, cudaMemcpyDeviceToHost);
  cudaMemcpy2D(tile, 32, image, pitch, 32, 5, cudaMemcpyDeviceToHost); // FOUND: 160 bytes, where there are 128
}

void one_row(cudaArray_t table, const float *from) {
  cudaMemcpy2DToArray(table, 0, 0, from, 0, 32, 1, cudaMemcpyHostToDevice);
}

void volume(float *from) {
  cudaPitchedPtr cells;
  const cudaExtent extent = make_cudaExtent(16, 4, 4);
  cudaMalloc3D(&cells, extent);
  cudaMemset3D(cells, 0, extent);
  cudaMemset3D(cells, 1.5f, extent); // FOUND: cuda-memset-value
  static_cast<char *>(cells.ptr)[0] = 1; // FOUND: cuda-host-access-to-device-memory
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(from, 16, 4, 4);
  copy.dstPtr = cells;
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  copy.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&copy); // FOUND: the destination is in device memory
  cudaFree(cells.ptr);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy); // FOUND: cuda-use-after-free
}

void for_the_caller(cudaPitchedPtr *cells) { cudaMalloc3D(cells, make_cudaExtent(16, 4, 4)); }

void announce(void *) {}

float told_by_a_host_function(cudaStream_t stream, volatile bool *done) {
  float *values;
  cudaMallocManaged(&values, 128);
  fill<<<1, 32, 0, stream>>>(values);
  cudaLaunchHostFunc(stream, announce, const_cast<bool *>(done));
  while (!*done) {
  }
  const float first = values[0];
  cudaFree(values);
  return first;
}

float host_function_elsewhere() {
  float *values;
  cudaStream_t busy, idle;
  cudaStreamCreate(&busy);
  cudaStreamCreate(&idle);
  cudaMallocManaged(&values, 128);
  fill<<<1, 32, 0, busy>>>(values);
  cudaLaunchHostFunc(idle, announce, nullptr);
  const float first = values[0]; // FOUND: cuda-missing-sync
  cudaFree(values);
  cudaStreamDestroy(busy);
  cudaStreamDestroy(idle);
  return first;
}

void driver(float *from, CUdeviceptr other) {
  CUdeviceptr buffer;
  float values[4];
  cuMemAlloc(&buffer, 64);
  cuMemsetD32(buffer, 0, 16);
  cuMemsetD32(buffer, 0, 64); // FOUND: 256 bytes, where there are 64
  cuMemcpyHtoD(buffer, from, sizeof(from)); // FOUND: is the size of a pointer
  cuMemcpyDtoH(values, buffer, 64); // FOUND: 64 bytes, where there are 16
  cuMemcpyDtoD(buffer, (CUdeviceptr)values, 16); // FOUND: but cuMemcpyDtoD says that it is on the device
  // The driver finds out that this is not on the host.
  cuMemcpyHtoD(other, (void *)buffer, 16);
  cuMemFree(buffer);
}

float driver_streams(CUdeviceptr from) {
  float *pinned;
  CUstream stream;
  cuStreamCreate(&stream, 0);
  cuMemAllocHost((void **)&pinned, 64);
  cuMemcpyDtoHAsync(pinned, from, 64, stream);
  const float first = pinned[0]; // FOUND: cuda-missing-sync
  cuMemFreeHost(pinned);
  return first;
}

void given_streams(cudaStream_t compute, cudaStream_t copy, float *values, float *to) {
  fill<<<1, 32, 0, compute>>>(values);
  cudaMemcpyAsync(to, values, 128, cudaMemcpyDeviceToHost, copy); // FOUND: cuda-stream-race
}

void ordered_streams(cudaStream_t compute, cudaStream_t copy, cudaEvent_t done, float *values, float *to) {
  fill<<<1, 32, 0, compute>>>(values);
  cudaEventRecord(done, compute);
  cudaStreamWaitEvent(copy, done);
  cudaMemcpyAsync(to, values, 128, cudaMemcpyDeviceToHost, copy);
}

static void same_streams(cudaStream_t compute, cudaStream_t copy, float *values, float *to) {
  fill<<<1, 32, 0, compute>>>(values);
  cudaMemcpyAsync(to, values, 128, cudaMemcpyDeviceToHost, copy);
}
void calls(cudaStream_t stream, float *values, float *to) { same_streams(stream, stream, values, to); }
