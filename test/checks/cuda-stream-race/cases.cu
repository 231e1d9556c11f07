// RUN: %verdicts %s --checks=-*,cuda-stream-race

__global__ void fill(float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}
__global__ void twice(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
}
__global__ void fill_from(float *out, int first) { out[first + threadIdx.x] = 1; }
__global__ void smooth(float *cells, int first, int last) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= first && i < last)
    cells[i] += 1;
}
__global__ void count(int *total) { atomicAdd(total, 1); }
void unseen();

#define STREAMS(flags)                                                         \
  cudaStream_t a, b;                                                           \
  cudaStreamCreateWithFlags(&a, flags);                                        \
  cudaStreamCreateWithFlags(&b, flags);

void download(float *h, float *d, int n) {
  STREAMS(cudaStreamDefault)
  fill<<<1, 32, 0, a>>>(d, n);
  cudaMemcpyAsync(h, d, n * sizeof(float), cudaMemcpyDeviceToHost, b); // FOUND: while 'fill' may still be writing it
}

void consumer(float *d, float *e, int n) {
  STREAMS(cudaStreamDefault)
  fill<<<1, 32, 0, a>>>(d, n);
  twice<<<1, 32, 0, b>>>(e, d, n); // FOUND: 'twice' uses 'd'
}

void plain_copy(float *h, float *d, int n) {
  STREAMS(cudaStreamNonBlocking)
  fill<<<1, 32, 0, a>>>(d, n);
  cudaMemcpy(h, d, n * sizeof(float), cudaMemcpyDeviceToHost); // FOUND: cudaMemcpy uses 'd'
}

void plain_memset(int *h) {
  STREAMS(cudaStreamNonBlocking)
  int *total;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  count<<<1, 32, 0, a>>>(total); // FOUND: while cudaMemset may still be writing it
}

void freed_on_other(int n) {
  STREAMS(cudaStreamDefault)
  float *d;
  cudaMallocAsync(&d, n * sizeof(float), a);
  fill<<<1, 32, 0, a>>>(d, n);
  cudaFreeAsync(d, b); // FOUND: cudaFreeAsync uses 'd'
}

void recorded_too_soon(float *d, float *e, int n) {
  STREAMS(cudaStreamDefault)
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done, a);
  fill<<<1, 32, 0, a>>>(d, n);
  cudaStreamWaitEvent(b, done);
  twice<<<1, 32, 0, b>>>(e, d, n); // FOUND: cuda-stream-race
}

// What follows is right.

void by_event(float *d, float *e, int n) {
  STREAMS(cudaStreamNonBlocking)
  cudaEvent_t done;
  cudaEventCreate(&done);
  fill<<<1, 32, 0, a>>>(d, n);
  cudaEventRecord(done, a);
  cudaStreamWaitEvent(b, done);
  twice<<<1, 32, 0, b>>>(e, d, n);
}

void by_default_stream(float *d, float *e, float *other, int n) {
  STREAMS(cudaStreamDefault)
  fill<<<1, 32, 0, a>>>(d, n);
  fill<<<1, 32>>>(other, n);
  twice<<<1, 32, 0, b>>>(e, d, n);
}

void blocking_stream(float *h, float *d, int n) {
  STREAMS(cudaStreamDefault)
  fill<<<1, 32, 0, a>>>(d, n);
  cudaMemcpy(h, d, n * sizeof(float), cudaMemcpyDeviceToHost);
}

void by_unseen_code(float *d, float *e, int n, bool waits) {
  STREAMS(cudaStreamNonBlocking)
  fill<<<1, 32, 0, a>>>(d, n);
  if (waits)
    unseen();
  twice<<<1, 32, 0, b>>>(e, d, n);
}

void may_be_one(float *d, float *e, int n, const cudaStream_t *streams) {
  fill<<<1, 32, 0, streams[0]>>>(d, n);
  twice<<<1, 32, 0, streams[1]>>>(e, d, n);
}

void in_chunks(float *h, float *d) {
  cudaStream_t streams[4];
  for (int i = 0; i < 4; ++i)
    cudaStreamCreate(&streams[i]);
  for (int i = 0; i < 4; ++i)
    fill_from<<<1, 32, 0, streams[i]>>>(d, 32 * i);
  for (int i = 0; i < 4; ++i)
    cudaMemcpyAsync(h + 32 * i, d + 32 * i, 128, cudaMemcpyDeviceToHost, streams[i]);
}

void in_halves(float *h, float *d) {
  STREAMS(cudaStreamNonBlocking)
  fill_from<<<1, 32, 0, a>>>(d, 0);
  fill_from<<<1, 32, 0, b>>>(d, 32);
  cudaMemcpyAsync(h, d, 128, cudaMemcpyDeviceToHost, a);
  cudaMemcpyAsync(h + 32, d + 32, 128, cudaMemcpyDeviceToHost, b);
}

void edge_and_middle(float *d, int n) {
  STREAMS(cudaStreamNonBlocking)
  smooth<<<8, 32, 0, a>>>(d, 0, 4);
  smooth<<<8, 32, 0, b>>>(d, 4, n);
}

void both_read_or_count(float *d, float *e, float *f, int *total, int n) {
  STREAMS(cudaStreamNonBlocking)
  twice<<<1, 32, 0, a>>>(e, d, n);
  twice<<<1, 32, 0, b>>>(f, d, n);
  count<<<1, 32, 0, a>>>(total);
  count<<<1, 32, 0, b>>>(total);
}

void maybe_ordinary(float *h, float *d, int n) {
  STREAMS(cudaStreamNonBlocking)
  cudaMemcpyAsync(h, d, n * sizeof(float), cudaMemcpyDeviceToHost, a);
  fill<<<1, 32, 0, b>>>(d, n);
}
