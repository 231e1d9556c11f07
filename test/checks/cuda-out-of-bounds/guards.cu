// RUN: %check-rule %s cuda-out-of-bounds
// RUN: %status 1 cuda-tidy %s --checks=-*,cuda-out-of-bounds \
// RUN:   --output-format=json -- | FileCheck %s --check-prefix=JSON

__global__ void fill(float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: with n = 1000, {{.*}} writes element 1000 of 'out', which has 1000
    // CHECK-FIXES: if (i < n)
    out[i] = 1;
}
// JSON:      "witness": {
// JSON-NEXT:   "arguments": {
// JSON-NEXT:     "n": 1000
// JSON:        "block": [
// JSON-NEXT:     256,
// JSON:        "bufferBytes": {
// JSON-NEXT:     "out": 4000
// JSON:        "grid": [
// JSON-NEXT:     4,
// JSON:        "kernel": "fill",
// JSON:        "blockIdx": [
// JSON-NEXT:     3,
// JSON:        "threadIdx": [
// JSON-NEXT:     232,

__global__ void twice(const float *in, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = in[i];
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: 'in[i]' is read before 'i >= n' has tested its index
  if (i >= n) return;
  // CHECK-FIXES: if (i >= n) return;
  // CHECK-FIXES-NEXT: const float x = in[i];
  out[i] = 2 * x;
}

void launch() {
  float *out;
  cudaMalloc(&out, 1000 * sizeof(float));
  fill<<<4, 256>>>(out, 1000);
  cudaFree(out);
}
