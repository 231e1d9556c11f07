// RUN: %check-rule %s cuda-memcpy-direction

// An unknown index stays in its array, and does not reach the members beside it.
struct Buffers {
  float *before;
  float *device[2];
  float *after;
};

void upload(Buffers &b, int which, int bytes) {
  b.before = b.after = new float[8];
  cudaMemcpy(b.device[which], b.after, bytes, cudaMemcpyHostToDevice);
}

void download(Buffers &b, int which, int bytes) {
  cudaMalloc(&b.device[which], bytes);
  cudaMemcpy(b.after, b.device[which], bytes, cudaMemcpyDeviceToHost);
  cudaMemcpy(b.device[which], b.before, bytes, cudaMemcpyDefault);
}
