// RUN: %verdicts %s

#include <vector>

__global__ void step() {}
void keep(cudaStream_t);

void timed(float *ms) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start); // UNSAFE: cudaEventDestroy(stop); cudaEventDestroy(start); }
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  step<<<1, 1>>>();
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(ms, start, stop);
  cudaEventDestroy(stop);
}

int returns(int n) {
  cudaStream_t stream;
  cudaStreamCreate(&stream); // UNSAFE: cudaStreamDestroy(stream); return n;
  step<<<1, 1, 0, stream>>>();
  return n;
}

void captured(cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  step<<<1, 1, 0, stream>>>();
  cudaStreamEndCapture(stream, &graph); // UNSAFE: cudaGraphDestroy(graph); }
  cudaGraphInstantiate(&runnable, graph, 0);
  cudaGraphLaunch(runnable, stream);
  cudaGraphExecDestroy(runnable);
}

void array(const float *from, cudaChannelFormatDesc format) {
  cudaArray_t image;
  cudaMallocArray(&image, &format, 4, 4);
  cudaFreeArray(image);
  cudaMemcpy2DToArray(image, 0, 0, from, 16, 16, 4, cudaMemcpyHostToDevice); // FOUND: used after it was destroyed
}

void wrong_call(cudaChannelFormatDesc format) {
  cudaArray_t image;
  cudaMallocArray(&image, &format, 4, 4);
  cudaFree(image); // FOUND: takes it for the address of memory
}

struct Timer {
  Timer() {
    cudaEventCreate(&start); // UNSAFE: cudaEventDestroy(start);
    cudaEventCreate(&stop);
  }
  ~Timer() { cudaEventDestroy(stop); }
  Timer(const Timer &) = delete;
  cudaEvent_t start, stop;
};

// The rest are right.
struct Closed {
  Closed() { cudaStreamCreate(&stream); }
  ~Closed() {}
  void close() { cudaStreamDestroy(stream); }
  cudaStream_t stream;
};

cudaStream_t made() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  return stream;
}

void handed_on(std::vector<cudaEvent_t> &all) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  keep(stream);
  cudaEvent_t event;
  cudaEventCreate(&event);
  all.push_back(event);
}

void several(int n) {
  cudaStream_t streams[8];
  for (int i = 0; i < n; ++i)
    cudaStreamCreate(&streams[i]);
  for (int i = 0; i < n; ++i)
    cudaStreamDestroy(streams[i]);
}

void once() {
  static cudaStream_t stream;
  if (!stream)
    cudaStreamCreate(&stream);
  step<<<1, 1, 0, stream>>>();
}

bool gives_up(bool fails) {
  cudaEvent_t event;
  cudaEventCreate(&event);
  if (fails)
    return false;
  cudaEventDestroy(event);
  return true;
}

int main() {
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event);
}
