// RUN: %verdicts %s --checks=-*,cuda-unset-pointer

__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}
__global__ void addBias(float *out, const float *bias) {
  if (bias)
    out[threadIdx.x] += bias[threadIdx.x];
}
__global__ void byMode(float *out, const float *extra, int mode) {
  if (mode == 1 || mode == 2)
    out[threadIdx.x] += extra[threadIdx.x];
}
__global__ void byData(float *out, const float *extra) {
  if (out[threadIdx.x] > 0)
    out[threadIdx.x] += extra[threadIdx.x];
}
template <bool HasBias> __global__ void byType(float *out, const float *bias) {
  out[threadIdx.x] = HasBias ? bias[threadIdx.x] : 0;
}
void unseen(float **slot);

void neverAllocated(const float *values, int n) {
  float *input, *output;
  cudaMalloc(&input, n * sizeof(float));
  cudaMemcpy(input, values, n * sizeof(float), cudaMemcpyHostToDevice);
  fill<<<1, 256>>>(output, n); // FOUND: 'output' has not been set, but 'fill' uses it
  cudaFree(input);
  cudaFree(output);
}
void copiesTooEarly(const float *values) {
  float *input = nullptr;
  cudaMemcpy(input, values, 4, cudaMemcpyHostToDevice); // FOUND: 'input' is null, but cudaMemcpy is given it
  cudaMalloc(&input, 4);
  cudaFree(input);
}
void freesGarbage() {
  float *input;
  cudaFree(input); // FOUND: 'input' is declared here, with no value
}
struct Solver {
  float *state = nullptr;
  void allocate() { cudaMalloc(&state, 4); }
  void clear() { cudaMemset(state, 0, 4); }
};
void inOrder() {
  Solver solver;
  solver.allocate();
  solver.clear();
  cudaFree(solver.state);
}
void outOfOrder() {
  Solver solver;
  solver.clear(); // FOUND: 'state' is null
}

void optionalArguments(float *out) {
  addBias<<<1, 32>>>(out, nullptr);
  byMode<<<1, 32>>>(out, nullptr, 0);
  byData<<<1, 32>>>(out, nullptr);
  byType<false><<<1, 32>>>(out, nullptr);
  fill<<<1, 32>>>(nullptr, 0);
  cudaMemset(nullptr, 0, 0);
  cudaFree(nullptr);
}
void onSomePaths(bool wanted, int n) {
  float *maybe = nullptr;
  if (wanted)
    cudaMalloc(&maybe, n * sizeof(float));
  if (wanted)
    fill<<<1, 256>>>(maybe, n);
  cudaFree(maybe);
}
void setOutOfSight(int n) {
  float *given;
  unseen(&given);
  fill<<<1, 256>>>(given, n);
}
void setInFirstPass(int n) {
  float *lazy;
  for (int i = 0; i < n; ++i) {
    if (i == 0)
      cudaMalloc(&lazy, 4);
    cudaMemset(lazy, 0, 4);
  }
  cudaFree(lazy);
}
