// RUN: %verdicts %s
// Asking whether two vectors share their storage, and algorithms that may.

#include <thrust/device_vector.h>
#include <thrust/replace.h>

bool same(const thrust::device_vector<int> &in, thrust::device_vector<int> &out) {
  thrust::replace_copy(out.begin(), out.end(), out.begin(), 1, 2);
  return in.data() == out.data() || in.cbegin() == out.cbegin() ||
         in.data() < out.data() + out.size() ||
         in.cbegin() != out.cend(); // FOUND: thrust-mismatched-range
}
