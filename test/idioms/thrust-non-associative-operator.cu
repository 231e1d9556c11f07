// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of thrust-non-associative-operator. Model-labelled.

#include <thrust/adjacent_difference.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/system/cpp/execution_policy.h>
#include <thrust/transform_reduce.h>
#include <thrust/zip_function.h>

using Ints = thrust::device_vector<int>;

namespace DeltaCoding {
void run(Ints &v) {
  thrust::adjacent_difference(v.begin(), v.end(), v.begin(), thrust::minus<int>());
  thrust::inclusive_scan(v.begin(), v.end(), v.begin());
}
}

namespace DifferenceAsKeyPredicate {
// The predicate of the keys, and not the operator: it is true for an equal pair.
struct Same {
  __host__ __device__ bool operator()(int a, int b) const { return !(a - b); }
};
void run(Ints &keys, Ints &v, Ints &outKeys, Ints &sums) {
  thrust::reduce_by_key(keys.begin(), keys.end(), v.begin(), outKeys.begin(), sums.begin(), Same());
}
}

namespace DifferenceInTheTransform {
int run(Ints &a, Ints &b) {
  auto pairs = thrust::make_zip_iterator(a.begin(), b.begin());
  return thrust::transform_reduce(pairs, pairs + a.size(), thrust::make_zip_function(thrust::minus<int>()), 0, thrust::maximum<int>());
}
}

namespace SumOfRatios {
float run(thrust::device_vector<float> &a, thrust::device_vector<float> &b) {
  return thrust::inner_product(thrust::device, a.begin(), a.end(), b.begin(), 0.f, thrust::plus<float>(),
                               [] __host__ __device__(float x, float y) { return x / y; });
}
}

namespace ParallelResistors {
float run(thrust::device_vector<float> &r) {
  return thrust::reduce(r.begin() + 1, r.end(), float(r[0]), [] __host__ __device__(float a, float b) { return a * b / (a + b); });
}
}

namespace EuclidsGcd {
struct Gcd {
  __host__ __device__ int operator()(int a, int b) const {
    while (b) {
      const int rest = a % b;
      a = b;
      b = rest;
    }
    return a;
  }
};
int run(Ints &v) { return thrust::reduce(v.begin(), v.end(), 0, Gcd()); }
}

namespace SubtractsTheNegation {
struct Add {
  __host__ __device__ int operator()(int a, int b) const {
    b = -b;
    return a - b;
  }
};
int run(Ints &v) { return thrust::reduce(v.begin(), v.end(), 0, Add()); }
}

namespace GaloisFieldMinus {
// In GF(2^8) subtraction is xor.
struct Gf {
  unsigned char bits;
  __host__ __device__ Gf operator-(Gf other) const { return {static_cast<unsigned char>(bits ^ other.bits)}; }
};
Gf run(thrust::device_vector<Gf> &shares) { return thrust::reduce(shares.begin(), shares.end(), Gf{0}, thrust::minus<Gf>()); }
}

namespace SlashJoinsPaths {
struct Path {
  unsigned long long steps;
  int depth;
  __host__ __device__ Path operator/(Path next) const { return {steps << next.depth | next.steps, depth + next.depth}; }
};
void run(thrust::device_vector<Path> &v) {
  thrust::inclusive_scan(v.begin(), v.end(), v.begin(), [] __host__ __device__(Path a, Path b) { return a / b; });
}
}

namespace ParityByMinusOnBool {
// A difference of two bools, as a bool, is their xor.
bool run(thrust::device_vector<bool> &v) {
  return thrust::reduce(v.begin(), v.end(), false, [] __host__ __device__(bool a, bool b) -> bool { return a - b; });
}
}

namespace SerialOnHostVector {
void run(thrust::host_vector<int> &spent) {
  thrust::exclusive_scan(spent.begin(), spent.end(), spent.begin(), 100, thrust::minus<int>());
  thrust::inclusive_scan(thrust::cpp::par, spent.begin(), spent.end(), spent.begin(), thrust::minus<int>());
}
}

namespace SerialInEachThread {
__global__ void balances(const int *spent, int *left) {
  const int *row = spent + 8 * threadIdx.x;
  left[threadIdx.x] = thrust::reduce(thrust::seq, row, row + 8, 100, thrust::minus<int>());
}
}

namespace ProbabilisticOr {
float run(thrust::device_vector<float> &p) {
  return thrust::reduce(p.begin(), p.end(), 0.f, [] __host__ __device__(float a, float b) { return a + b - a * b; });
}
}

namespace WrapperChangesTheBase {
struct Larger : thrust::minus<int> {
  __host__ __device__ int operator()(int a, int b) const { return thrust::minus<int>::operator()(a, b) > 0 ? a : b; }
};
int run(Ints &v) { return thrust::reduce(v.begin(), v.end(), 0, Larger()); }
}
