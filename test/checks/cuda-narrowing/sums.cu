// RUN: %verdicts %s --checks=-*,cuda-narrowing

using weight = float;

__global__ void dot(const double *a, const weight *b, double *out, int n) {
  weight sum = 0; // FOUND: 'sum' sums doubles in single precision
  for (int i = 0; i < n; ++i)
    sum += a[i] * b[i];
  out[0] = sum - a[0];
}

__device__ double norm(const double *a, int n) {
  float squares = 0; // FOUND: 'a[n]' is a double
  while (n--) {
    const double x = a[n];
    squares = squares + x * x;
  }
  return squares;
}

__global__ void total(const double *a, double *out, int n) {
  float part = 0; // FOUND: widened here
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    part += fabs(a[i]);
  atomicAdd(out, part);
}

__global__ void meant(const double *a, const float *b, double *wide, float *narrow, double step, int n) {
  float literal = 0, scaled = 0, cast = 0, stays = 0;
  for (int i = 0; i < n; ++i) {
    literal += 0.5 * b[i];
    scaled += step * b[i];
    cast += static_cast<float>(a[i]);
    stays += a[i];
    float once = b[i];
    once += a[i];
    wide[i] = once;
  }
  wide[0] = literal + scaled + cast;
  narrow[0] = stays * 0.5;
}

template <typename Sum> __global__ void chosen(const double *a, double *out, int n) {
  Sum sum = 0;
  for (int i = 0; i < n; ++i)
    sum += a[i];
  *out = sum;
}
template __global__ void chosen<float>(const double *, double *, int);

double on_host(const double *a, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += a[i];
  return sum;
}
