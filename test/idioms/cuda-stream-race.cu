// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-stream-race. Model-labelled.

#include <utility>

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
struct Stream {
  Stream() { cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking); }
  Stream(const Stream &) = delete;
  ~Stream() { cudaStreamDestroy(s); }
  operator cudaStream_t() const { return s; }
  cudaStream_t s;
};
struct Event {
  Event() { cudaEventCreateWithFlags(&e, cudaEventDisableTiming); }
  Event(const Event &) = delete;
  ~Event() { cudaEventDestroy(e); }
  operator cudaEvent_t() const { return e; }
  cudaEvent_t e;
};

namespace ChainThroughAThirdStream {
void run(float *d, float *e) {
  Stream a, b, c;
  Event relay;
  fill<<<1, 32, 0, a>>>(d, 32);
  cudaEventRecord(relay, a);
  cudaStreamWaitEvent(b, relay);
  cudaEventRecord(relay, b);
  cudaStreamWaitEvent(c, relay);
  twice<<<1, 32, 0, c>>>(e, d, 32);
}
}

namespace DoubleBufferedUpload {
void run(const float *pinned, float *first, float *second, float *out, int chunks) {
  Stream copy, compute;
  Event filled[2], drained[2];
  float *staging[2] = {first, second};
  for (int k = 0; k < chunks; ++k) {
    const int slot = k & 1;
    if (k >= 2)
      cudaStreamWaitEvent(copy, drained[slot]);
    cudaMemcpyAsync(staging[slot], pinned + 32 * k, 128, cudaMemcpyHostToDevice, copy);
    cudaEventRecord(filled[slot], copy);
    cudaStreamWaitEvent(compute, filled[slot]);
    twice<<<1, 32, 0, compute>>>(out + 32 * k, staging[slot], 32);
    cudaEventRecord(drained[slot], compute);
  }
}
}

namespace SwappedStreamsAndBuffers {
void run(const float *pinned, float *front, float *back, float *out, int chunks) {
  Stream one, two;
  cudaStream_t now = one, next = two;
  for (int k = 0; k < chunks; ++k) {
    cudaMemcpyAsync(front, pinned + 32 * k, 128, cudaMemcpyHostToDevice, now);
    twice<<<1, 32, 0, now>>>(out + 32 * k, front, 32);
    std::swap(now, next);
    std::swap(front, back);
  }
}
}

namespace InteriorWhileGhostArrives {
__global__ void interior(float *next, const float *u) {
  const int i = 2 + threadIdx.x;
  next[i] = u[i - 1] + u[i + 1];
}
void run(float *next, float *u, const float *ghost) {
  Stream copy, compute;
  cudaMemcpyAsync(u, ghost, sizeof(float), cudaMemcpyHostToDevice, copy);
  interior<<<1, 32, 0, compute>>>(next, u);
  cudaDeviceSynchronize();
}
}

namespace SeparateFieldsOfOneRecord {
struct Particle {
  float position, charge;
};
__global__ void drift(Particle *p) { p[threadIdx.x].position += 1; }
__global__ void decay(Particle *p) { p[threadIdx.x].charge *= 0.5f; }
void run(Particle *p) {
  Stream a, b;
  drift<<<1, 32, 0, a>>>(p);
  decay<<<1, 32, 0, b>>>(p);
}
}

namespace EvenAndOddSites {
template <int Parity> __global__ void bump(float *v) { v[2 * threadIdx.x + Parity] += 1; }
void run(float *v) {
  Stream a, b;
  bump<0><<<1, 32, 0, a>>>(v);
  bump<1><<<1, 32, 0, b>>>(v);
}
}

namespace ColumnsByPitchedCopy {
// The copy takes the left half of each row, and the kernel the right.
void run(float *pinned, float *image) {
  Stream a, b;
  cudaMemcpy2DAsync(image, 256, pinned, 128, 128, 8, cudaMemcpyHostToDevice, a);
  twice<<<1, 32, 0, b>>>(image + 512, image + 32, 32);
}
}

namespace BinsByRowLength {
// The two lists hold different rows.
__global__ void update(const int *rows, float *y) { y[rows[threadIdx.x]] += 1; }
void run(const int *shortRows, const int *longRows, float *y) {
  Stream a, b;
  update<<<1, 32, 0, a>>>(shortRows, y);
  update<<<1, 32, 0, b>>>(longRows, y);
}
}

namespace PolledUntilDone {
void run(float *d, float *e) {
  Stream a, b;
  Event done;
  fill<<<1, 32, 0, a>>>(d, 32);
  cudaEventRecord(done, a);
  while (cudaEventQuery(done) == cudaErrorNotReady) {
  }
  twice<<<1, 32, 0, b>>>(e, d, 32);
}
}

namespace ScopedFork {
struct Fork {
  Fork(cudaStream_t main, cudaStream_t side) : main(main), side(side) {
    cudaEventRecord(event, main);
    cudaStreamWaitEvent(side, event);
  }
  ~Fork() {
    cudaEventRecord(event, side);
    cudaStreamWaitEvent(main, event);
  }
  cudaStream_t main, side;
  Event event;
};
void run(float *e, float *f) {
  Stream a, b;
  float *d;
  cudaMallocAsync(&d, 128, a);
  fill<<<1, 32, 0, a>>>(d, 32);
  {
    Fork fork(a, b);
    twice<<<1, 32, 0, b>>>(e, d, 32);
    twice<<<1, 32, 0, a>>>(f, d, 32);
  }
  cudaFreeAsync(d, a);
}
}

namespace CapturedIntoSeparateGraphs {
// Nothing runs during a capture; the graphs are launched on one stream.
void run(float *d, float *e, cudaGraph_t *graphs) {
  Stream a, b;
  cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal);
  fill<<<1, 32, 0, a>>>(d, 32);
  cudaStreamEndCapture(a, &graphs[0]);
  cudaStreamBeginCapture(b, cudaStreamCaptureModeGlobal);
  twice<<<1, 32, 0, b>>>(e, d, 32);
  cudaStreamEndCapture(b, &graphs[1]);
}
}

namespace OrderedByAMappedFlag {
__global__ void signal(volatile int *flag) {
  __threadfence_system();
  *flag = 1;
}
void run(float *d, float *e, volatile int *mapped) {
  Stream a, b;
  *mapped = 0;
  fill<<<1, 32, 0, a>>>(d, 32);
  signal<<<1, 1, 0, a>>>(mapped);
  while (!*mapped) {
  }
  twice<<<1, 32, 0, b>>>(e, d, 32);
}
}

namespace JoinOnlyIfDifferent {
static void join(cudaStream_t from, cudaStream_t to, cudaEvent_t e) {
  if (from == to)
    return;
  cudaEventRecord(e, from);
  cudaStreamWaitEvent(to, e);
}
void run(float *d, float *e, bool overlap) {
  Stream a, b;
  Event event;
  const cudaStream_t side = overlap ? b.s : a.s;
  fill<<<1, 32, 0, side>>>(d, 32);
  join(side, a, event);
  twice<<<1, 32, 0, a>>>(e, d, 32);
}
}

namespace UpperAndLowerTriangle {
__global__ void upper(float *a) {
  if (threadIdx.x > threadIdx.y)
    a[threadIdx.y * 16 + threadIdx.x] *= 2;
}
__global__ void lower(float *a) {
  if (threadIdx.x < threadIdx.y)
    a[threadIdx.y * 16 + threadIdx.x] *= 3;
}
void run(float *m) {
  Stream a, b;
  upper<<<1, dim3(16, 16), 0, a>>>(m);
  lower<<<1, dim3(16, 16), 0, b>>>(m);
}
}

namespace PrefetchBesideTheKernel {
void run(float *managed, float *e) {
  Stream a, b;
  cudaMemPrefetchAsync(managed, 128, {cudaMemLocationTypeDevice, 0}, 0, a);
  twice<<<1, 32, 0, b>>>(managed, e, 32);
}
}
