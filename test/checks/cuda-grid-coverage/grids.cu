// RUN: %verdicts %s --checks=-*,cuda-grid-coverage

#include <cassert>
#include <cmath>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define BLOCKS(n) ((n) / 256)
#define DIV_UP(a, b) (((a) + (b) - 1) / (b))
int ceil_div(int a, int b) { return (a + b - 1) / b; }

__global__ void fill(float *v, int n) {
  const int i = INDEX;
  if (i < n)
    v[i] = 1;
}
__global__ void image(float *v, int width, int height) {
  const int x = INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  v[y * width + x] = 0;
}

void plain(float *v, int n) {
  fill<<<n / 128, 128>>>(v, n); // SAFE: <<<(n + 128 - 1) / 128, 128>>>
}
void lateCeil(float *v, int n) {
  fill<<<ceil(n / 256), 256>>>(v, n); // SAFE: ceil((n + 256 - 1) / 256)
}
void oneAxis(float *v, int w, int h) {
  const dim3 block(16, 16);
  const dim3 grid(DIV_UP(w, block.x), h / block.y); // SAFE: (h + block.y - 1) / block.y
  image<<<grid, block>>>(v, w, h);
}
struct Field {
  float *data;
  int count;
  void clear() {
    fill<<<count / 64, 64>>>(data, count); // SAFE: (count + 64 - 1) / 64
  }
};
int sharedCount(float *v, int n) {
  const int blocks = n / 32; // UNSAFE: blocks = (n + 32 - 1) / 32;
  fill<<<blocks, 32>>>(v, n);
  return blocks;
}
void inMacro(float *v, int n) {
  fill<<<BLOCKS(n), 256>>>(v, n); // DECLINED: macro
}
void sideEffect(float *v, int n) {
  int threads = 128;
  fill<<<n / (threads *= 2), 256>>>(v, n); // DECLINED: side effect
}
void otherBlockSize(float *v, int n) {
  fill<<<ceil_div(n, 256), 128>>>(v, n); // FOUND: the grid covers
}
void blockForEachItem(float *v, int n) {
  fill<<<n, 256>>>(v, n); // FOUND: has work for only
}
void swappedAxes(float *v) {
  const int w = 640, h = 480;
  image<<<dim3(h / 16, w / 16), dim3(16, 16)>>>(v, w, h); // FOUND: covers 480 indices along x
}

template <int Threads> __global__ void sum(float *v) {
  __shared__ float s[Threads];
  s[threadIdx.x] = v[INDEX];
  for (int step = blockDim.x / 2; step > 0; step >>= 1) { // FOUND: a block of 96 threads
    __syncthreads();
    if (threadIdx.x < step)
      s[threadIdx.x] += s[threadIdx.x + step];
  }
  if (threadIdx.x == 0)
    v[blockIdx.x] = s[0];
}
void halving(float *v) {
  sum<128><<<1, 128>>>(v);
  sum<96><<<1, 96>>>(v);
}

// All that follows is correct.

void roundedUp(float *v, int n) {
  fill<<<ceil_div(n, 256), 256>>>(v, n);
  fill<<<(n - 1) / 256 + 1, 256>>>(v, n);
  fill<<<n / 256 + (n % 256 != 0), 256>>>(v, n);
  fill<<<(n + 255) >> 8, 256>>>(v, n);
  fill<<<ceil(n / 256.0), 256>>>(v, n);
  fill<<<n, 1>>>(v, n);
}
void asserted(float *v, int n) {
  assert(n % 256 == 0);
  fill<<<n / 256, 256>>>(v, n);
}
void raisedAfterwards(float *v, int n) {
  int blocks = n / 256;
  if (blocks * 256 < n)
    ++blocks;
  fill<<<blocks, 256>>>(v, n);
}
void multipliedBack(float *v, int n) {
  const int blocks = n / 256;
  if (blocks * 256 == n)
    fill<<<blocks, 256>>>(v, n);
}
void chunksByPointer(float *v, int n) {
  for (int first = 0; first < n; first += 4096)
    fill<<<16, 256>>>(v + first, n - first);
}
void roundedBefore(float *v, int wanted) {
  const int n = (wanted + 255) & ~255;
  fill<<<n / 256, 256>>>(v, n);
}
void powerOfTwo(float *v, int bits) {
  const int n = 1024 << bits;
  fill<<<n / 256, 256>>>(v, n);
}
__global__ void from(float *v, int first, int n) {
  const int i = first + INDEX;
  if (i < n)
    v[i] = 1;
}
void tailByOffset(float *v, int n) {
  from<<<n / 256, 256>>>(v, 0, n);
  from<<<1, 256>>>(v, n / 256 * 256, n);
}
void chunks(float *v, int n) {
  for (int first = 0; first < n; first += 64 * 256)
    from<<<64, 256>>>(v, first, n);
}
__global__ void persistent(float *v, int n) {
  for (int i = INDEX; i < n; i += blockDim.x * gridDim.x)
    v[i] = 0;
}
__global__ void fourEach(float *v, int n) {
  for (int k = 0; k < 4; ++k)
    if (const int i = blockIdx.x * 1024 + k * 256 + threadIdx.x; i < n)
      v[i] = 0;
}
__global__ void warpForEachRow(float *v, int rows) {
  const int row = INDEX / 32;
  if (row < rows)
    v[row * 32 + threadIdx.x % 32] = 0;
}
__global__ void anySize(float *v) {
  __shared__ float s[96];
  s[threadIdx.x] = v[threadIdx.x];
  for (int step = 64; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step && threadIdx.x + step < blockDim.x)
      s[threadIdx.x] += s[threadIdx.x + step];
  }
  if (threadIdx.x == 0)
    *v = s[0];
}
void otherShapes(float *v, int n) {
  persistent<<<n / 1024, 256>>>(v, n);
  fourEach<<<ceil_div(n, 1024), 256>>>(v, n);
  warpForEachRow<<<ceil_div(n, 8), 256>>>(v, n);
  anySize<<<1, 96>>>(v);
}
