inline float first() {
  float *device;
  cudaMalloc(&device, 4);
  cudaFree(device);
  cudaFree(device);
  return 0;
}
