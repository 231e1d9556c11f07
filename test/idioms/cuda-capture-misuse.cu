// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-capture-misuse. Model-labelled.

#include <cstdlib>
#include <functional>
#include <vector>

__global__ void step(float *v) { v[threadIdx.x] += 1; }

namespace ForkJoin {
cudaGraph_t record(cudaStream_t s, cudaStream_t side, cudaEvent_t fork, cudaEvent_t join, float *a, float *b) {
  cudaGraph_t graph;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaEventRecord(fork, s);
  cudaStreamWaitEvent(side, fork);
  step<<<1, 32, 0, side>>>(a);
  step<<<1, 32, 0, s>>>(b);
  cudaEventRecord(join, side);
  cudaStreamWaitEvent(s, join);
  cudaStreamEndCapture(s, &graph);
  cudaGraph_t result = graph;
  cudaStreamSynchronize(side);
  return result;
}
}

namespace ExchangedMode {
// The thread's mode is relaxed around the allocation, as caching allocators do.
cudaGraph_t record(cudaStream_t s, float **scratch) {
  cudaGraph_t graph;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  cudaMalloc(scratch, 128);
  cudaThreadExchangeStreamCaptureMode(&mode);
  cudaMemsetAsync(*scratch, 0, 128, s);
  cudaStreamEndCapture(s, &graph);
  return graph;
}
}

namespace RelaxedGuard {
struct Relaxed {
  Relaxed() { cudaThreadExchangeStreamCaptureMode(&mode); }
  ~Relaxed() { cudaThreadExchangeStreamCaptureMode(&mode); }
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
};
static float *grow(size_t bytes) {
  Relaxed guard;
  float *p;
  cudaMalloc(&p, bytes);
  return p;
}
float *record(cudaStream_t s, cudaGraph_t *graph) {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeThreadLocal);
  float *p = grow(128);
  cudaMemsetAsync(p, 0, 128, s);
  cudaStreamEndCapture(s, graph);
  return p;
}
}

namespace ScopedCapture {
struct Capture {
  Capture(cudaStream_t s, cudaGraph_t *out) : s(s), out(out) { cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); }
  ~Capture() { cudaStreamEndCapture(s, out); }
  cudaStream_t s;
  cudaGraph_t *out;
};
void record(cudaStream_t s, float *v, cudaGraph_t *graph) {
  {
    Capture capture(s, graph);
    step<<<1, 32, 0, s>>>(v);
  }
  cudaDeviceSynchronize();
}
}

namespace ScopeExit {
template <class F> struct Finally {
  F f;
  ~Finally() { f(); }
};
template <class F> Finally(F) -> Finally<F>;
void record(cudaStream_t s, float *v, cudaGraph_t *graph) {
  {
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    Finally end{[&] { cudaStreamEndCapture(s, graph); }};
    step<<<1, 32, 0, s>>>(v);
  }
  cudaStreamSynchronize(s);
}
}

namespace WaitForUnrelatedStream {
void record(float *a, float *b, cudaGraph_t *graph) {
  cudaStream_t s, other;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  step<<<1, 32, 0, other>>>(b);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed);
  step<<<1, 32, 0, s>>>(a);
  cudaStreamSynchronize(other);
  cudaStreamEndCapture(s, graph);
  cudaStreamDestroy(other);
  cudaStreamDestroy(s);
}
}

namespace AsksWhetherCapturing {
static void debugSync(cudaStream_t s) {
  cudaStreamCaptureStatus status;
  cudaStreamIsCapturing(s, &status);
  if (status != cudaStreamCaptureStatusNone)
    return;
  cudaStreamSynchronize(s);
}
void record(cudaStream_t s, float *v, cudaGraph_t *graph) {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  step<<<1, 32, 0, s>>>(v);
  debugSync(s);
  cudaStreamEndCapture(s, graph);
}
}

namespace StaticWorkspace {
static float *allocate() {
  float *p;
  cudaMalloc(&p, 128);
  return p;
}
// The warm-up call has initialised the static before the capture.
static void layer(cudaStream_t s) {
  static float *workspace = allocate();
  cudaMemsetAsync(workspace, 0, 128, s);
}
void record(cudaStream_t s, cudaGraph_t *graph) {
  layer(s);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  layer(s);
  cudaStreamEndCapture(s, graph);
}
}

namespace PerThreadStream {
void record(float *v, cudaGraph_t *graph) {
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal);
  step<<<1, 32, 0, cudaStreamPerThread>>>(v);
  cudaStreamEndCapture(cudaStreamPerThread, graph);
  cudaStreamSynchronize(cudaStreamPerThread);
}
}

namespace StreamInLaunchConfig {
static cudaLaunchConfig_t configure(cudaStream_t s) {
  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = 32;
  config.stream = s;
  return config;
}
void record(float *v, cudaGraph_t *graph) {
  cudaStream_t s;
  cudaStreamCreate(&s);
  const cudaLaunchConfig_t config = configure(s);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaLaunchKernelEx(&config, step, v);
  cudaStreamEndCapture(s, graph);
  cudaStreamDestroy(s);
}
}

namespace CurrentStreamSwapped {
struct Context {
  cudaStream_t current = nullptr;
  void apply(float *v) { step<<<1, 32, 0, current>>>(v); }
};
void record(float *v, cudaGraph_t *graph) {
  Context context;
  context.apply(v);
  cudaStream_t s;
  cudaStreamCreate(&s);
  std::swap(context.current, s);
  cudaStreamBeginCapture(context.current, cudaStreamCaptureModeGlobal);
  context.apply(v);
  cudaStreamEndCapture(context.current, graph);
  std::swap(context.current, s);
  context.apply(v);
  cudaStreamDestroy(s);
}
}

namespace EachStreamInTurn {
void record(const std::vector<cudaStream_t> &streams, float **v, cudaGraph_t *graphs) {
  for (size_t i = 0; i < streams.size(); ++i)
    cudaStreamBeginCapture(streams[i], cudaStreamCaptureModeGlobal);
  for (size_t i = 0; i < streams.size(); ++i)
    step<<<1, 32, 0, streams[i]>>>(v[i]);
  for (size_t i = 0; i < streams.size(); ++i)
    cudaStreamEndCapture(streams[i], &graphs[i]);
  cudaDeviceSynchronize();
}
}

namespace PiecewiseCapture {
static void eagerBreak(cudaStream_t s, std::vector<cudaGraph_t> &pieces, const std::function<void()> &eager) {
  pieces.emplace_back();
  cudaStreamEndCapture(s, &pieces.back());
  eager();
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
}
void record(cudaStream_t s, float *v, std::vector<cudaGraph_t> &pieces) {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  step<<<1, 32, 0, s>>>(v);
  eagerBreak(s, pieces, [&] { cudaStreamSynchronize(s); });
  step<<<1, 32, 0, s>>>(v);
  pieces.emplace_back();
  cudaStreamEndCapture(s, &pieces.back());
}
}

namespace FallbackWhenCaptureIsRefused {
void run(cudaStream_t s, float *v, cudaGraph_t *graph) {
  if (cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal) == cudaSuccess) {
    step<<<1, 32, 0, s>>>(v);
    cudaStreamEndCapture(s, graph);
    return;
  }
  cudaGetLastError();
  step<<<1, 32, 0, s>>>(v);
  cudaStreamSynchronize(s);
}
}
