// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-narrowing. Model-labelled.

#include <cmath>
#include <cuda_fp16.h>

namespace RoundedByAddingAHalf {
__global__ void shade(float *v, int level) { v[threadIdx.x] *= level; }
void run(float *v, float gain) { shade<<<1, 32>>>(v, gain * 255 + 0.5f); }
}

namespace ClampedAfterRounding {
__global__ void scale(float *v, int steps) { v[threadIdx.x] /= steps; }
void run(float *v, double span, double dt) { scale<<<1, 32>>>(v, std::fmax(1.0, std::ceil(span / dt))); }
}

namespace WholePartFromModf {
__global__ void shift(float *v, int whole, float fraction) { v[threadIdx.x] = (v[threadIdx.x] + whole) + fraction; }
void run(float *v, double offset) {
  double whole;
  const double fraction = std::modf(offset, &whole);
  shift<<<1, 32>>>(v, whole, fraction);
}
}

namespace SplitIntoTurnsAndRest {
// The conversion is meant to take the whole part: the rest goes beside it.
__global__ void advance(float *phase, int turns, float rest) { phase[threadIdx.x] = (phase[threadIdx.x] - turns) - rest; }
void run(float *phase, double x) { advance<<<1, 32>>>(phase, x - std::fmod(x, 1.0), std::fmod(x, 1.0)); }
}

namespace SignAsFloat {
__global__ void twiddle(float *v, int sign) { v[threadIdx.x] *= sign; }
void run(float *v, float direction, bool inverse) {
  twiddle<<<1, 32>>>(v, std::copysign(1.0f, direction));
  twiddle<<<1, 32>>>(v, inverse ? 1.0 : -1.0);
}
}

namespace FixedPointScale {
__global__ void quantise(float *v, int unit) { v[threadIdx.x] = rintf(v[threadIdx.x] * unit) / unit; }
void run(float *v, unsigned char bits) {
  quantise<<<1, 32>>>(v, std::ldexp(1.0, bits % 24));
  quantise<<<1, 32>>>(v, std::exp2(bits % 24) * 2 - 1);
}
}

namespace ExactFractionOfAConstant {
__global__ void normalise(float *v, int rate) { v[threadIdx.x] /= rate; }
void run(float *v) {
  normalise<<<1, 32>>>(v, 1.5 * 32000);
  normalise<<<1, 32>>>(v, 44.1e3);
}
}

namespace CountKeptInDouble {
__global__ void mean(double *v, long samples) { v[threadIdx.x] /= samples; }
void run(double *v, const int *sizes, int batches) {
  double samples = 0;
  for (int b = 0; b < batches; ++b)
    samples += sizes[b];
  mean<<<1, 32>>>(v, samples);
}
}

namespace FloatCountsComparisons {
__global__ void above(const double *a, double *out, double limit) {
  float hits = 0;
  for (int k = 0; k < 64; ++k)
    hits += a[threadIdx.x * 64 + k] > limit ? 1.0 : 0.0;
  out[threadIdx.x] = hits;
}
}

namespace MeasuresTheRounding {
__global__ void drift(const double *a, double *error, int n) {
  float single = 0;
  double exact = 0;
  for (int k = 0; k < n; ++k) {
    single += a[k];
    exact += a[k];
  }
  *error = fabs(exact - single);
}
}

namespace FloatTilesIntoDouble {
__global__ void total(const float *a, const double *weights, double *out, int tiles) {
  double sum = 0;
  for (int t = 0; t < tiles; ++t) {
    float part = 0;
    for (int k = 0; k < 16; ++k)
      part += a[t * 16 + k];
    sum += part * weights[t];
  }
  *out = sum;
}
}

namespace ExplicitRoundingIntrinsic {
__global__ void estimate(const double *a, double *out, int n) {
  float norm = 0;
  for (int k = 0; k < n; ++k)
    norm += __double2float_ru(fabs(a[k]));
  *out = norm;
}
}

namespace SumOfSigns {
// Each term is 1 or -1, so the float is exact.
__global__ void magnetisation(const double *spins, double *out) {
  float sum = 0;
  for (int k = 0; k < 64; ++k)
    sum += copysign(1.0, spins[threadIdx.x * 64 + k]);
  out[threadIdx.x] = sum;
}
}
