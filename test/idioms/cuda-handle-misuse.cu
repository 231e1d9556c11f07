// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-handle-misuse. Model-labelled.

#include <map>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

__global__ void step() {}

namespace UniquePointer {
struct Destroy {
  void operator()(cudaStream_t s) const { cudaStreamDestroy(s); }
};
void run() {
  cudaStream_t raw;
  cudaStreamCreate(&raw);
  std::unique_ptr<CUstream_st, Destroy> stream(raw);
  step<<<1, 1, 0, stream.get()>>>();
}
void shared() {
  cudaEvent_t raw;
  cudaEventCreate(&raw);
  std::shared_ptr<CUevent_st> event(raw, cudaEventDestroy);
  cudaEventRecord(raw);
}
}

namespace MoveOnlyOwner {
struct Event {
  Event() { cudaEventCreateWithFlags(&e, cudaEventDisableTiming); }
  Event(Event &&other) noexcept : e(std::exchange(other.e, nullptr)) {}
  Event &operator=(Event &&other) noexcept {
    std::swap(e, other.e);
    return *this;
  }
  ~Event() {
    if (e)
      cudaEventDestroy(e);
  }
  cudaEvent_t e;
};
void run(cudaStream_t s) {
  Event a;
  Event b(std::move(a));
  a = Event();
  b = std::move(a);
  cudaEventRecord(b.e, s);
}
}

namespace DestroyedWhilePending {
void order(cudaStream_t from, cudaStream_t to) {
  cudaEvent_t e;
  cudaEventCreateWithFlags(&e, cudaEventDisableTiming);
  cudaEventRecord(e, from);
  cudaStreamWaitEvent(to, e);
  cudaEventDestroy(e);
  step<<<1, 1, 0, to>>>();
}
}

namespace GraphGoesBeforeItsInstance {
void run(cudaStream_t s, int rounds) {
  cudaGraphExec_t exec = nullptr;
  for (int i = 0; i < rounds; ++i) {
    cudaGraph_t graph;
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    step<<<1, 1, 0, s>>>();
    cudaStreamEndCapture(s, &graph);
    cudaGraphExecUpdateResultInfo info;
    if (exec && cudaGraphExecUpdate(exec, graph, &info) != cudaSuccess) {
      cudaGraphExecDestroy(exec);
      exec = nullptr;
    }
    if (!exec)
      cudaGraphInstantiate(&exec, graph, 0);
    cudaGraphDestroy(graph);
    cudaGraphLaunch(exec, s);
  }
  if (exec)
    cudaGraphExecDestroy(exec);
}
}

namespace CaptureIntoOwnedGraph {
// The end of the capture gives back the graph that the caller owns.
void append(cudaStream_t s, cudaGraph_t owned) {
  cudaStreamBeginCaptureToGraph(s, owned, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal);
  step<<<1, 1, 0, s>>>();
  cudaGraph_t same;
  cudaStreamEndCapture(s, &same);
}
}

namespace ArrayKeptByTexture {
cudaTextureObject_t make(int w, int h) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array;
  cudaMallocArray(&array, &format, w, h);
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  return texture;
}
void release(cudaTextureObject_t texture) {
  cudaResourceDesc resource;
  cudaGetTextureObjectResourceDesc(&resource, texture);
  cudaDestroyTextureObject(texture);
  cudaFreeArray(resource.res.array.array);
}
}

namespace BorrowedArrays {
void upload(cudaMipmappedArray_t mips, cudaGraphicsResource_t resource, const float *texels) {
  cudaArray_t level, mapped;
  cudaGetMipmappedArrayLevel(&level, mips, 0);
  cudaMemcpy2DToArray(level, 0, 0, texels, 64, 64, 16, cudaMemcpyHostToDevice);
  cudaGraphicsSubResourceGetMappedArray(&mapped, resource, 0, 0);
  cudaMemcpy2DToArray(mapped, 0, 0, texels, 64, 64, 16, cudaMemcpyHostToDevice);
}
}

namespace RollingEvent {
void run(cudaStream_t s, int n) {
  cudaEvent_t previous;
  cudaEventCreate(&previous);
  cudaEventRecord(previous, s);
  for (int i = 0; i < n; ++i) {
    cudaEvent_t next;
    cudaEventCreate(&next);
    step<<<1, 1, 0, s>>>();
    cudaEventRecord(next, s);
    cudaEventSynchronize(previous);
    cudaEventDestroy(previous);
    previous = next;
  }
  cudaEventDestroy(previous);
}
}

namespace OpaqueIntegerHandle {
long long open() {
  cudaStream_t s;
  cudaStreamCreate(&s);
  return reinterpret_cast<long long>(s);
}
void close(long long handle) { cudaStreamDestroy(reinterpret_cast<cudaStream_t>(handle)); }
}

namespace KeyErasedAfterDestroy {
void retire(std::map<cudaStream_t, int> &pending, cudaStream_t s) {
  cudaStreamDestroy(s);
  pending.erase(s);
}
}

namespace HandedToWorker {
void run() {
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done);
  std::thread([done] {
    cudaEventSynchronize(done);
    cudaEventDestroy(done);
  }).join();
}
}

namespace DestroyedThroughInitializerList {
void run() {
  cudaStream_t upload, compute;
  for (cudaStream_t *s : {&upload, &compute})
    cudaStreamCreate(s);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start, upload);
  cudaEventRecord(stop, compute);
  for (cudaEvent_t e : {start, stop})
    cudaEventDestroy(e);
  for (cudaStream_t s : {upload, compute})
    cudaStreamDestroy(s);
}
}

namespace FoldOverHandles {
template <class... E> void destroy(E... events) { (cudaEventDestroy(events), ...); }
void run() {
  cudaEvent_t a, b;
  cudaEventCreate(&a);
  cudaEventCreate(&b);
  cudaEventRecord(a);
  cudaEventRecord(b);
  destroy(a, b);
}
}

namespace ResetCleansUp {
void trial() {
  cudaStream_t s;
  cudaStreamCreate(&s);
  step<<<1, 1, 0, s>>>();
  cudaStreamSynchronize(s);
  cudaDeviceReset();
}
}

namespace ResetOfAnotherDevice {
void run() {
  cudaSetDevice(0);
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaSetDevice(1);
  cudaDeviceReset();
  cudaSetDevice(0);
  step<<<1, 1, 0, s>>>();
  cudaStreamDestroy(s);
}
}
