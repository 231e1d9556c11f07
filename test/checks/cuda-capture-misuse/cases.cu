// RUN: %verdicts %s --checks=-*,cuda-capture-misuse

__global__ void step(float *) {}
void unseen();

#define CAPTURE(flags, mode, body)                                             \
  cudaStream_t s;                                                              \
  cudaGraph_t graph;                                                           \
  cudaStreamCreateWithFlags(&s, flags);                                        \
  cudaStreamBeginCapture(s, cudaStreamCaptureMode##mode);                      \
  body;                                                                        \
  cudaStreamEndCapture(s, &graph);

void waits(float *d) {
  CAPTURE(0, Relaxed, cudaStreamSynchronize(s)) // FOUND: cudaStreamSynchronize waits for
}
void waits_for_all(float *d) {
  CAPTURE(1, Global, cudaDeviceSynchronize()) // FOUND: cudaDeviceSynchronize waits for
}
void allocates(float *d) {
  CAPTURE(1, ThreadLocal, cudaMalloc(&d, 4)) // FOUND: allocates or frees
}
void copies(float *d, float *h) {
  CAPTURE(0, Global, cudaMemcpy(d, h, 4, cudaMemcpyHostToDevice)) // FOUND: legacy default stream
}
static void launch(float *d) { step<<<1, 1>>>(d); }
void launches(float *d) {
  launch(d);
  CAPTURE(0, Global, launch(d)) // FOUND: step runs on the legacy default stream
}

// What follows is right.

void relaxed(float *d) { CAPTURE(0, Relaxed, cudaMalloc(&d, 4)) }
void ordered(float *d) { CAPTURE(0, Global, cudaMallocAsync(&d, 4, s); cudaFreeAsync(d, s)) }
void beside(float *d) { CAPTURE(1, Global, launch(d)) }
void may_have_ended(float *d) { CAPTURE(0, Global, unseen(); cudaDeviceSynchronize()) }
void warmed_up(float *&d) { CAPTURE(0, Global, if (!d) cudaMalloc(&d, 4)) }
void afterwards(float *d) {
  CAPTURE(0, Global, cudaMemsetAsync(d, 0, 4, s))
  cudaStreamSynchronize(s);
}
void on_request(cudaStream_t s, bool captures) {
  if (captures)
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  if (!captures)
    cudaStreamSynchronize(s);
}
