// RUN: %verdicts %s --checks=-*,cuda-accumulator

#include <cfloat>
#include <limits>

struct Force {
  float x, y;
};
__device__ void operator+=(Force &sum, const Force &term);
__device__ void clear(float *v);

__global__ void unset(const float *v, const Force *f, float *out, int n) {
  float sum;    // SAFE: float sum = 0;
  float row[4]; // SAFE: float row[4] = {};
  Force total;  // FOUND: 'total' is added to
  Force part;   // FOUND: 'part' is added to
  for (int i = 0; i < n; ++i) {
    sum += v[i];
    row[i % 4] -= v[i];
    total += f[i];
    part.x += v[i];
  }
  *out = sum + row[0] + total.x + part.x;
}

struct Zeroed {
  float x = 0;
};

__global__ void set(const float *v, float *out, int n) {
  __shared__ float common;
  float late, cleared[4], switched, unread;
  Force braced{}, valued = Force();
  Zeroed zeroed;
  const float *cursor;
  clear(cleared);
#ifdef FAST
  switched = 0;
#endif
  cursor = v;
  for (int i = 0; i < n; ++i) {
    if (i > 0)
      late += v[i];
    else
      late = v[0];
    common += v[i], cleared[i % 4] += v[i], switched += v[i], unread += v[i];
    braced.x += v[i], valued.x += v[i], zeroed.x += v[i], cursor += 1;
  }
  *out = common + late + cleared[0] + switched + braced.x + valued.x + zeroed.x + *cursor;
}

__device__ float warpSum(float x) {
  for (int d = 16; d; d /= 2)
    x += __shfl_down_sync(~0u, x, d);
  return x;
}

__global__ void overwritten(const float *v, float *out, int n) {
  float squares = 0;
  int count = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    squares = v[i] * v[i]; // UNSAFE: squares += v[i] * v[i];
    count = v[i] > 0;      // FOUND: combined here
  }
  squares = warpSum(squares);
  atomicAdd(out, squares);
  atomicAdd(out + 1, count);
}

__global__ void lastIsMeant(const float *v, float *out, int n) {
  float last = 0, found = 0, used = 0, flag = 0, first = 0, seed = 1;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    last = v[i];
    if (v[i] > 0)
      found = v[i];
    used = v[i];
    out[i] = used;
    flag = 1;
    seed = v[i];
  }
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    first = v[i];
    if (v[i + 1] < 0)
      break;
  }
  out[threadIdx.x] = last;
  *out = warpSum(found) + warpSum(used) + warpSum(flag) + warpSum(first) + warpSum(seed);
}

__global__ void floors(const float *v, const double *w, float *out, int n) {
  float most = FLT_MIN; // UNSAFE: most = -FLT_MAX;
  double best = std::numeric_limits<double>::min(); // FOUND: the maximum is taken here
  for (int i = 0; i < n; ++i) {
    most = fmaxf(most, v[i]);
    if (w[i] > best)
      best = w[i];
  }
  *out = most + best;
}

__device__ float length(float x);

__global__ void floorsAreMeant(const float *v, float *out, int n) {
  float scale = FLT_MIN, energy = FLT_MIN, longest = FLT_MIN, least = FLT_MIN, lowest = -FLT_MAX;
  const float tiny = FLT_MIN;
  for (int i = 0; i < n; ++i) {
    const float size = fabsf(v[i]);
    scale = fmaxf(scale, size);
    energy = fmaxf(v[i] * v[i], energy);
    longest = fmaxf(longest, length(v[i]));
    lowest = fmaxf(lowest, v[i]);
    if (v[i] < least)
      least = v[i];
    out[i] = fmaxf(v[i], tiny);
  }
  *out = scale + energy + longest + least + lowest;
}

__device__ int warpMax(int x) {
  for (int d = 16; d; d /= 2)
    x = max(x, __shfl_down_sync(~0u, x, d));
  return x;
}
__device__ void append(int *list, int *count, int x) { list[atomicAdd(count, 1)] = x; }

__global__ void notSums(const int *v, int *out, int n) {
  int last = 0, kept = 0, found = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    last = i;
    kept = v[i];
  }
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    if (v[i] != 7)
      continue;
    found = i;
  }
  append(out + 1, out, kept);
  atomicAdd(out, found);
  out[1] = warpMax(last);
}

struct NoStatistics {
  __device__ void operator+=(int) {}
  __device__ void flush() {}
};

__global__ void magnitudes(const float *v, float *out) {
  NoStatistics unused;
  unused += 1;
  unused.flush();
  float most = FLT_MIN;
  const float own = own * v[0];
  most = fmaxf(most, fmaxf(fabsf(v[0]), v[1]));
  most = fmaxf(most, fabsf(v[2]) * 0.5f);
  most = fmaxf(most, __shfl_xor_sync(~0u, most, 1));
  most = fmaxf(most, own * own);
  *out = most;
}

__global__ void jumps(const float *v, float *out, int mode) {
  switch (mode) {
  case 0:
    float sum; // DECLINED: a jump may pass
    sum += v[0];
    *out = sum;
    break;
  case 1:
    *out = 0;
  }
}
