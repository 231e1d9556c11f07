// RUN: %verdicts %s --checks=-*,cuda-byte-count
// Sizes with no sizeof in them that are bytes all the same.

#include <cstdint>
#include <vector>

constexpr cudaMemcpyKind Up = cudaMemcpyHostToDevice;

void literal_or_given_width(float *d, int n, int width, size_t pitch) {
  cudaMemset(d, 0, n * sizeof(float));
  cudaMemset(d, 0, n * 4);
  cudaMemset(d, 0, n << 2);
  cudaMemset(d, 0, n * width);
  cudaMemset(d, 0, n * pitch);
}

void pixels(float *planes, uchar4 *rgba, unsigned *packed, int *words, int w, int h, int channels) {
  constexpr int Four = 4;
  cudaMemset(planes, 0, w * h * channels * Four * sizeof(float));
  cudaMemset(rgba, 0, w * h * channels);
  cudaMemset(packed, 0, w * h * 3);
  cudaMemset(words, 0, w * h * Four);
}

__global__ void dot(const int *quantised, int *sum, int length) {
  for (int i = 0; i < length / 4; ++i)
    *sum += quantised[i];
}

void four_in_a_word(int *quantised, int *sum, float *reference, int n) {
  cudaMemset(reference, 0, n * sizeof(float));
  cudaMemset(quantised, 0, n);
  dot<<<1, 1>>>(quantised, sum, n);
}

void bit_mask(uint32_t *mask, int n) {
  std::vector<uint32_t> keys(n);
  const int used = (n + 7) / 8;
  cudaMemset(mask, 0, used);
}

void widened(uint32_t *message, const uint8_t *text, uint32_t *wide, int length) {
  for (int i = 0; i < length; ++i)
    wide[i] = text[i];
  cudaMemset(message, 0, length);
}

size_t inBytes(size_t);

void changes_unit(float *d, size_t size, size_t other) {
  std::vector<float> first(size), second(other);
  size *= 4;
  cudaMemset(d, 0, size);
  other = inBytes(other);
  cudaMemset(d, 0, other);
}

static void clear(float *d, size_t n) {
  n *= sizeof(float);
  cudaMemset(d, 0, n);
}
static void clear_again(float *d, size_t n) { clear(d, n); }

void scaling_wrapper(float *d, const std::vector<float> &v) {
  clear(d, v.size());
  clear_again(d, v.size());
}

void key_of_table(float *d, int *seen, size_t bytes) {
  ++seen[bytes];
  cudaMemset(d, 0, bytes);
}

void mebi(float *workspace) {
  constexpr int M = 1 << 20;
  std::vector<float> samples(16 * M);
  cudaMemset(workspace, 0, 10 * M);
}

void extents(float *d, cudaExtent inElements, cudaExtent inBytes) {
  std::vector<float> row(inElements.width);
  cudaMemset(d, 0, inBytes.width);
}

void parts_of_elements(int *flag, int *d, const void *raw, uint32_t *digest) {
  int low = 0;
  float *dummy, *aligned;
  cudaMemset(flag, 1, 1);
  cudaMemset((char *)d, 0, 3);
  cudaMemcpy(&low, raw, 3, cudaMemcpyDeviceToHost);
  cudaMemcpy(digest, raw, 10, Up);
  cudaMalloc(&dummy, 1);
  cudaMalloc(&aligned, 4096 + 15);
}

template <typename T> __global__ void assign(T *p, T value, int n) {
  for (int i = 0; i < n; ++i)
    p[i] = value;
}
template <typename T> void fill(T *p, T value, int n) {
  if (sizeof(T) == 1)
    cudaMemset(p, value, n);
  else
    assign<<<1, 1>>>(p, value, n);
}
template void fill(int *, int, int);

void unpack(const char *, const short *);

void used_as_narrower(int *flags, float *halves, int n) {
  std::vector<float> wide(n);
  cudaMemset(flags, 0, n);
  cudaMemset(halves, 0, n * 2);
  unpack((char *)flags, reinterpret_cast<short *>(halves));
}

void compared_with_size(float *d, float *h, size_t room) {
  for (size_t i = 0; i < room; ++i)
    if ((i + 1) * sizeof(float) <= room)
      h[i] = 0;
  cudaMemcpy(d, h, room, Up);
}
