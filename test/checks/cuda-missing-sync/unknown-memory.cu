// RUN: %verdicts %s

__global__ void fill(float *out) { out[threadIdx.x] = 1; }
__global__ void sum(const float *in, float *out) { *out = in[0] + in[1]; }
void unseen();

float readsAtOnce(float *given) {
  fill<<<1, 32>>>(given);
  return given[0]; // UNSAFE: cudaDeviceSynchronize(); return given[0];
}

float waits(float *given) {
  fill<<<1, 32>>>(given);
  cudaDeviceSynchronize();
  return given[0];
}

float mayWait(float *given) {
  fill<<<1, 32>>>(given);
  unseen();
  return given[0];
}

float bothRead(float *in, float *out) {
  sum<<<1, 1>>>(in, out);
  return in[0];
}

// A copy into ordinary memory is done when it returns.
float copies(float *to, const float *from, cudaStream_t stream) {
  cudaMemcpyAsync(to, from, 4, cudaMemcpyDeviceToHost, stream);
  return to[0];
}
