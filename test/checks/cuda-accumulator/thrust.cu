// RUN: %verdicts %s --checks=-*,cuda-accumulator

#include <cfloat>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

float most(thrust::device_vector<float> &v) {
  return thrust::reduce(v.begin(), v.end(), FLT_MIN, thrust::maximum<float>()); // FOUND: least positive
}

float right(thrust::device_vector<float> &v) {
  return thrust::reduce(v.begin(), v.end(), -FLT_MAX, thrust::maximum<float>()) +
         thrust::reduce(v.begin(), v.end(), FLT_MIN, thrust::plus<float>());
}
