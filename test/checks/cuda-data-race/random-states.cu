// RUN: %verdicts %s --checks=-*,cuda-data-race,cuda-out-of-bounds,cuda-missing-barrier
// A library's function uses the element whose address it is given.

#include <curand_kernel.h>

__global__ void shared_generator(curandState *states, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = curand_uniform(states); // FOUND: cuda-data-race
}

__global__ void same_in_each_block(curandStatePhilox4_32_10_t *states, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = curand_normal(&states[threadIdx.x]); // FOUND: cuda-data-race
}

__global__ void seed_unguarded(curandState *states) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(7, i, 0, &states[i]); // FOUND: cuda-out-of-bounds
}

__global__ void circle(float *sines, float *cosines) {
  float unused;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  sincosf(0.1f * i, &sines[i], &cosines[i - 1]); // FOUND: cuda-out-of-bounds
  sincosf(0.1f * i, &unused, &unused);
}

__global__ void seed(curandState *states, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    curand_init(7, i, 0, states + i);
}

__global__ void own_generator(curandState *states, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  curandState mine = states[i];
  out[i] = curand_uniform(&mine);
  states[i] = mine;
  out[i] += curand_uniform(&states[i]);
}

__global__ void one_draw_for_a_block(curandState *states, float *out) {
  __shared__ float drawn;
  if (threadIdx.x == 0)
    drawn = curand_uniform(&states[blockIdx.x]);
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = drawn;
}

__global__ void twister(curandStateMtgp32 *states, float *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = curand_uniform(&states[blockIdx.x]);
}

void run(int n, curandStatePhilox4_32_10_t *philox, curandStateMtgp32 *twisters,
         float *out) {
  float *more;
  cudaMalloc(&more, 1024 * sizeof(float));
  curandState *states;
  cudaMalloc(&states, n * sizeof(curandState));
  const int blocks = (n + 255) / 256;
  seed_unguarded<<<blocks, 256>>>(states);
  seed<<<blocks, 256>>>(states, n);
  own_generator<<<blocks, 256>>>(states, out, n);
  one_draw_for_a_block<<<n, 256>>>(states, out);
  shared_generator<<<4, 256>>>(states, out);
  same_in_each_block<<<4, 256>>>(philox, out);
  twister<<<4, 256>>>(twisters, out);
  circle<<<4, 256>>>(out, more);
  cudaFree(states);
  cudaFree(more);
}
