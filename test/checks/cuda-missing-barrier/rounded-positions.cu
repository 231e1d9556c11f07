// RUN: %verdicts %s --checks=-*,cuda-missing-barrier
// A position that is cut from a floating value may be any thread's element.

template <bool Waits> __device__ void fill(int *marks) {
  for (int i = threadIdx.x; i < 1024; i += blockDim.x)
    marks[i] = -1;
  if (Waits)
    __syncthreads();
}

__global__ void hasty(float step, int *out) {
  __shared__ int marks[1024];
  fill<false>(marks);
  marks[(int)roundf(step * threadIdx.x)] = threadIdx.x; // FOUND: cuda-missing-barrier
  __syncthreads();
  out[threadIdx.x] = marks[threadIdx.x];
}

__global__ void patient(float step, int *out) {
  __shared__ int marks[1024];
  fill<true>(marks);
  marks[(int)roundf(step * threadIdx.x)] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = marks[threadIdx.x];
}

__global__ void own_row(float scale, float *out) {
  __shared__ float rows[256][4];
  for (int i = 0; i < 4; ++i)
    rows[threadIdx.x][i] = 0;
  rows[threadIdx.x][(int)(scale * threadIdx.x) & 3] = 1;
  out[threadIdx.x] = rows[threadIdx.x][0];
}

__global__ void own_element(float *out) {
  __shared__ float values[256];
  values[threadIdx.x] = 1;
  const float position = threadIdx.x;
  out[threadIdx.x] = values[(int)position];
}

void run(float step, int *marks, float *out) {
  hasty<<<1, 256>>>(step, marks);
  patient<<<1, 256>>>(step, marks);
  own_row<<<1, 256>>>(step, out);
  own_element<<<1, 256>>>(out);
}
