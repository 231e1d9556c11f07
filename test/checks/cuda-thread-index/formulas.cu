// RUN: %verdicts %s --checks=-*,cuda-thread-index

#include <cooperative_groups.h>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define MISTYPED (blockIdx.x + blockDim.x + threadIdx.x)

__device__ void clearRow(float *v) {
  const int row = threadIdx.y + blockDim.y + blockIdx.y; // SAFE: threadIdx.y + blockDim.y * blockIdx.y;
  v[row] = 0;
}
__global__ void inHelper(float *v) { clearRow(v); }
__global__ void apart(float *v) {
  const int i = blockIdx.x + threadIdx.x + blockDim.x; // DECLINED: do not stand side by side
  v[i] = 0;
}
__global__ void inMacro(float *v) {
  const int i = MISTYPED; // DECLINED: macro
  v[i] = 0;
}
__global__ void gridForBlock(float *v) {
  const int i = blockIdx.x * gridDim.x + threadIdx.x; // UNSAFE: i = blockIdx.x * blockDim.x + threadIdx.x; v[i] = 1;
  v[i] = 1;
}
__global__ void namedSize(float *v) {
  const int size = gridDim.x;
  const int i = blockIdx.x * size + threadIdx.x; // DECLINED: the size is named elsewhere
  v[i] = 0;
}
__global__ void mixedAxes(float *v, int width) {
  const int y = blockIdx.y * blockDim.x + threadIdx.y; // UNSAFE: y = blockIdx.y * blockDim.y + threadIdx.y;
  v[y * width + INDEX] = 0;
}
__global__ void blockStride(float *v, int n) {
  for (int i = INDEX; i < n; i += blockDim.x) // FOUND: indices are repeated
    v[i] += 1;
}
__global__ void sumStride(float *v, int n) {
  int i = INDEX;
  while (i < n) { // FOUND: indices are repeated
    v[i] += 1;
    i += blockDim.x + gridDim.x;
  }
}
__global__ void localStart(float *v, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x * gridDim.x) // FOUND: indices are skipped
    v[i] = 0;
}
__global__ void sameRound(const float *in, float *out) {
  for (int j = 0; j < 32; j += 8) // FOUND: nothing in this loop uses its counter
    out[threadIdx.y * 32 + threadIdx.x] = in[threadIdx.x * 32 + threadIdx.y];
}
__global__ void serial(float *v, int n) {
  for (int i = 0; i < n; ++i) // FOUND: never reads threadIdx
    v[i] = 0;
}

void faulty(float *v, float *w, int n) {
  gridForBlock<<<8, 256>>>(v);
  namedSize<<<8, 256>>>(v);
  mixedAxes<<<dim3(4, 4), dim3(32, 8)>>>(v, n);
  blockStride<<<8, 256>>>(v, n);
  sumStride<<<8, 256>>>(v, n);
  localStart<<<8, 256>>>(v, n);
  sameRound<<<1, dim3(32, 8)>>>(v, w);
  serial<<<(n + 255) / 256, 256>>>(v, n);
}

// All that follows is correct.

__global__ void squareBlock(float *v, int width) {
  const int y = blockIdx.y * blockDim.x + threadIdx.y;
  v[y * width + INDEX] = 0;
}
__global__ void transposedTile(float *v, int width) {
  const int x = blockIdx.y * blockDim.y + threadIdx.x;
  if (threadIdx.x < blockDim.y)
    v[(blockIdx.x * blockDim.y + threadIdx.y) * width + x] = 0;
}
__global__ void interleaved(float *v) {
  const int i = threadIdx.x * gridDim.x + blockIdx.x;
  v[i] = 0;
}
__global__ void twoEach(float *v) {
  const int i = blockIdx.x * blockDim.x * 2 + threadIdx.x;
  v[i] = v[i + blockDim.x] = 0;
}
__global__ void oneBlock(float *v, int n) {
  for (int i = INDEX; i < n; i += blockDim.x)
    v[i] = 0;
}
__global__ void blockForEachRow(float *v, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    v[blockIdx.x * n + i] = 0;
}
__global__ void ownSlice(float *v, int slice) {
  for (int i = blockIdx.x * slice + threadIdx.x; i < (blockIdx.x + 1) * slice;
       i += blockDim.x)
    v[i] = 0;
}
__global__ void upperTriangle(float *v, int n) {
  for (int j = blockIdx.x + threadIdx.x; j < n; j += blockDim.x)
    v[blockIdx.x * n + j] = 0;
}
__global__ void byGroup(float *v, int n) {
  const auto grid = cooperative_groups::this_grid();
  for (auto i = grid.thread_rank(); i < n; i += grid.size())
    v[i] = 0;
}
__global__ void movingPointer(float *v) {
  for (int j = 0; j < 32; j += 8, v += 256)
    v[threadIdx.x] = 0;
}
__global__ void oneThread(float *v, int n) {
  for (int i = 1; i < n; ++i)
    v[i] += v[i - 1];
}

void correct(float *v, int n) {
  squareBlock<<<dim3(4, 4), dim3(16, 16)>>>(v, n);
  transposedTile<<<dim3(4, 4), dim3(32, 8)>>>(v, n);
  interleaved<<<8, 256>>>(v);
  twoEach<<<8, 256>>>(v);
  oneBlock<<<1, 256>>>(v, n);
  blockForEachRow<<<8, 256>>>(v, n);
  ownSlice<<<8, 256>>>(v, n);
  upperTriangle<<<n, 256>>>(v, n);
  byGroup<<<8, 256>>>(v, n);
  movingPointer<<<1, 256>>>(v);
  oneThread<<<1, 1>>>(v, n);
}
