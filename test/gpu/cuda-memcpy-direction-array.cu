// RUN: %check-on-gpu %s

#include <cstdio>

int main() {
  int in[] = {1, 2, 3, 4}, out[4] = {};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaArray_t array;
  cudaMallocArray(&array, &format, 2, 2);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(in, 2 * sizeof(int), 2, 2);
  copy.dstArray = array;
  copy.extent = make_cudaExtent(2, 2, 1);
  copy.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&copy);
  cudaMemcpy2DFromArray(out, 8, array, 0, 0, 8, 2, cudaMemcpyDeviceToHost);
  std::printf("%d %d\n", out[0], out[3]);
  // CHECK: 1 4
  cudaFreeArray(array);
}
