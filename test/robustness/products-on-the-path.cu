// RUN: %verdicts %s --timeout=60
// Z3 does not count its steps on such a condition, and would never return.

__global__ void clear(float *v, long n) {
  const long i = blockIdx.x * 64L + threadIdx.x;
  if (i <= n) // FOUND: cuda-out-of-bounds
    v[i] = 0;
}

void run(float *v, long a, long b, long c, unsigned parts) {
  if (c != 0 && (c + 7) / 8 * a * b % parts != 0)
    clear<<<parts, 64>>>(v, a + b + c);
}

void plain(float *v, long n) { clear<<<(n + 63) / 64, 64>>>(v, n); }
