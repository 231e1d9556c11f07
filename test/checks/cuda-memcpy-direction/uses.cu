// RUN: %verdicts %s --checks=-*,cuda-memcpy-direction
// No allocation is in sight, so the uses of a pointer show its side.

#include <cstdlib>
#include <vector>

__global__ void twice(float *p) { p[threadIdx.x] *= 2; }
void load(float *);

float both_sides(float *h, float *d) {
  twice<<<1, 4>>>(d);
  cudaMemcpy(h, d, 16, cudaMemcpyHostToDevice); // UNSAFE: (h, d, 16, cudaMemcpyDeviceToHost)
  return h[0];
}

void pointers_swapped(float *h, float *d) {
  h[0] = 1;
  cudaMemcpy(h, d, 16, cudaMemcpyHostToDevice); // UNSAFE: (d, h, 16, cudaMemcpyHostToDevice)
  twice<<<1, 4>>>(d);
}

struct Stage {
  float *in, *work, *out;
  void run() {
    cudaMemcpy(work, in, 16, cudaMemcpyHostToDevice);
    twice<<<1, 4>>>(work);
    cudaMemcpy(out, work, 16, cudaMemcpyHostToDevice); // FOUND: the source 'work' is used by the GPU
  }
};

struct Array {
  float *elements;
  float *data() { return elements; }
  void download(float *to) { cudaMemcpy(to, elements, 16, cudaMemcpyDeviceToHost); }
};

void onto_itself(Array &values) {
  values.download(values.data()); // FOUND: are the same address
}

float result_lost(float *d) {
  float *h = (float *)malloc(16);
  twice<<<1, 4>>>(d);
  cudaMemcpy(d, h, 16, cudaMemcpyHostToDevice); // UNSAFE: (h, d, 16, cudaMemcpyDeviceToHost)
  return h[0];
}

float result_lost_to_vector(float *d) {
  std::vector<float> h(4);
  twice<<<1, 4>>>(d);
  cudaMemcpy(d, h.data(), 16, cudaMemcpyHostToDevice); // FOUND: this copy goes the wrong way
  return h[0];
}

// The flag may tell where the member points, but the vector is on the host.
void under_flag(Array &values, std::vector<float> &h, bool wanted) {
  if (wanted)
    cudaMemcpy(h.data(), values.elements, 16, cudaMemcpyHostToDevice); // UNSAFE: cudaMemcpyDefault
}

// What follows is right.

static void publish(float *d, const float *h, bool shared) {
  if (!shared)
    cudaMemcpy(d, h, 16, cudaMemcpyHostToDevice);
}
void one_buffer(float *p, bool shared) { publish(p, p, shared); }

float filled_elsewhere(float *d) {
  float h[4];
  load(h);
  twice<<<1, 4>>>(d);
  cudaMemcpy(d, h, 16, cudaMemcpyHostToDevice);
  return h[0];
}

float cleared_after_warm_up(float *d) {
  std::vector<float> h(4);
  twice<<<1, 4>>>(d);
  cudaMemcpy(d, h.data(), 16, cudaMemcpyHostToDevice);
  twice<<<1, 4>>>(d);
  cudaMemcpy(h.data(), d, 16, cudaMemcpyDeviceToHost);
  return h[0];
}

void maybe_mapped(float *d, float *mapped) {
  twice<<<1, 4>>>(mapped);
  cudaMemcpy(d, mapped, 16, cudaMemcpyHostToDevice);
}

float maybe_managed(float *first, float *second) {
  first[0] = 1;
  twice<<<1, 4>>>(first);
  cudaMemcpy(second, first, 16, cudaMemcpyHostToDevice);
  return second[0];
}

void either_side(float *out, float *p, const float *in, bool onDevice) {
  if (!onDevice) {
    cudaMemcpy(out, p, 16, cudaMemcpyHostToDevice);
    return;
  }
  cudaMemcpy(p, in, 16, cudaMemcpyHostToDevice);
  twice<<<1, 4>>>(p);
}

static void prepare(float *p, const float *in, bool onDevice) {
  if (!onDevice)
    return;
  cudaMemcpy(p, in, 16, cudaMemcpyHostToDevice);
  twice<<<1, 4>>>(p);
}

void decided_in_helper(float *out, float *p, const float *in, bool onDevice) {
  prepare(p, in, onDevice);
  cudaMemcpy(out, p, 16, cudaMemcpyHostToDevice);
}

void by_cases(float *out, float *p, const float *in, int where) {
  switch (where) {
  case 0:
    cudaMemcpy(p, in, 16, cudaMemcpyHostToDevice);
    twice<<<1, 4>>>(p);
    break;
  default:
    cudaMemcpy(out, p, 16, cudaMemcpyHostToDevice);
  }
}
