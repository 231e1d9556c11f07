// RUN: %verdicts %s --checks=-*,cuda-symbol-misuse
// A kernel that names the symbol itself may never use its argument.

__constant__ float weights[32];

template <bool IsConstant> __global__ void weigh(float *out, const float *given) {
  out[threadIdx.x] = (IsConstant ? weights : given)[threadIdx.x];
}

void run(float *out) {
  const float *table = weights;
  weigh<true><<<1, 32>>>(out, table);
  weigh<false><<<1, 32>>>(out, table); // FOUND: cuda-symbol-misuse
}
