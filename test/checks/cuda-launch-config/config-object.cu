// RUN: %verdicts %s -- -arch=sm_90

__global__ void plain(int *p) {}
__global__ void __launch_bounds__(128) bounded(int *p) {}
__global__ void __cluster_dims__(2, 2) paired(int *p) {}
__global__ void wide(int *p) {}
__global__ void staged(int *p) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = *p;
}
void tune(cudaLaunchConfig_t &config);

void sizes(int *p) {
  cudaLaunchConfig_t config = {0};
  config.gridDim = 4;
  config.blockDim = 256;
  cudaLaunchKernelEx(&config, plain, p);
  cudaLaunchKernelEx(&config, bounded, p); // FOUND: __launch_bounds__ allows 128
  cudaLaunchKernelEx(&config, staged, p); // FOUND: gives it no memory
  void *arguments[] = {&p};
  cudaLaunchKernelExC(&config, (void *)bounded, arguments); // FOUND: allows 128
  cudaLaunchKernel((void *)bounded, 1, 256, arguments, 0, 0); // FOUND: allows 128
  config.dynamicSmemBytes = 65536;
  cudaLaunchKernelEx(&config, plain, p); // FOUND: 65536 bytes
  config.blockDim.y = 8;
  cudaLaunchKernelEx(&config, plain, p); // FOUND: the block has 2048 threads
  tune(config);
  cudaLaunchKernelEx(&config, plain, p);
}

void clusters(int *p, int n) {
  paired<<<dim3(4, 2), 32>>>(p);
  paired<<<dim3(n, n), 32>>>(p);
  paired<<<4, 32>>>(p); // FOUND: along y is 1, which is no multiple of the cluster's 2

  cudaLaunchAttribute attributes[2];
  attributes[0].id = cudaLaunchAttributePriority;
  attributes[0].val.priority = 3;
  attributes[1].id = cudaLaunchAttributeClusterDimension;
  attributes[1].val.clusterDim.x = 4;
  attributes[1].val.clusterDim.y = 1;
  attributes[1].val.clusterDim.z = 1;
  cudaLaunchConfig_t config{dim3(6), dim3(32), 0, 0, attributes, 1};
  cudaLaunchKernelEx(&config, plain, p);
  config.numAttrs = 2;
  cudaLaunchKernelEx(&config, plain, p); // FOUND: along x is 6
  config.gridDim = 32;
  cudaLaunchKernelEx(&config, plain, p);
  attributes[1].val.clusterDim.x = 16;
  cudaLaunchKernelEx(&config, plain, p); // FOUND: a cluster of 16 blocks
  cudaFuncSetAttribute(wide, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  cudaLaunchKernelEx(&config, wide, p);
}

__global__ void store(int *p) { *p = 1; }

int on_its_stream(cudaStream_t stream) {
  static int *p;
  cudaMallocManaged(&p, sizeof(int));
  cudaLaunchConfig_t config{dim3(1), dim3(1), 0, stream};
  cudaLaunchKernelEx(&config, store, p);
  cudaStreamSynchronize(stream);
  return *p;
}
