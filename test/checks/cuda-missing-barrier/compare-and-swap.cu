// RUN: %verdicts %s
// The load that starts a compare-and-swap loop may be stale.

__device__ void lower(float *slot, float v) {
  int *bits = reinterpret_cast<int *>(slot);
  int seen = *bits, want;
  do {
    want = seen;
    if (__int_as_float(want) <= v) return;
    seen = atomicCAS(bits, want, __float_as_int(v));
  } while (seen != want);
}

__global__ void smallest(const float *in, float *out) {
  __shared__ float best;
  if (threadIdx.x == 0) best = 1e30f;
  __syncthreads();
  lower(&best, in[threadIdx.x]);
  if (threadIdx.x == 0) *out = best; // FOUND: cuda-missing-barrier
}
