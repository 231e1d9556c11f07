// RUN: %verdicts %s --checks=-*,cuda-memcpy-direction

#include <cstring>

void upload(cudaArray_t array, float *cells, cudaExtent extent) {
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(cells, 16, 4, 4);
  copy.dstArray = array;
  copy.extent = extent;
  copy.kind = cudaMemcpyDeviceToHost; // UNSAFE: copy.kind = cudaMemcpyDefault;
  cudaMemcpy3D(&copy);
}

void download(float *cells, cudaArray_t array) {
  cudaMemcpy2DFromArray(cells, 16, array, 0, 0, 16, 4, cudaMemcpyHostToDevice); // UNSAFE: 4, cudaMemcpyDefault)
}

// What follows is right.

void there_and_back(cudaArray_t array, cudaPitchedPtr cells) {
  cudaMemcpy3DParms copy;
  memset(&copy, 0, sizeof(copy));
  copy.srcPtr = cells;
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  memset(&copy, 0, sizeof(copy));
  copy.srcArray = array;
  copy.dstPtr = cells;
  copy.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&copy);
}

void either(cudaArray_t array, cudaPitchedPtr cells, bool up) {
  cudaMemcpy3DParms copy = {};
  copy.kind = cudaMemcpyDeviceToHost;
  if (up) {
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
  } else {
    copy.srcArray = array;
  }
  cudaMemcpy3D(&copy);
}

void no_array(cudaPitchedPtr from, cudaPitchedPtr to) {
  cudaMemcpy3DParms copy = {};
  copy.dstArray = nullptr;
  copy.srcPtr = from;
  copy.dstPtr = to;
  copy.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&copy);
}
