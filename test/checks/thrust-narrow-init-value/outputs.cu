// RUN: %verdicts %s

#include <cstdint>
#include <thrust/device_vector.h>
#include <thrust/functional.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

template <typename T> using Vector = thrust::device_vector<T>;

void offsets(Vector<uint8_t> &flags, Vector<int> &counts, Vector<int64_t> &starts) {
  thrust::exclusive_scan(flags.begin(), flags.end(), counts.begin()); // SAFE: counts.begin(), int(0));
  thrust::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0); // SAFE: starts.begin(), int64_t(0));
  thrust::inclusive_scan(flags.begin(), flags.end(), counts.begin()); // DECLINED: copy the values to the wider type
  thrust::reduce_by_key(counts.begin(), counts.end(), flags.begin(), starts.begin(), counts.begin() + 9); // DECLINED: wider type
}

int total(Vector<uint8_t> &bytes) {
  const int sum = thrust::reduce(bytes.begin(), bytes.end()); // SAFE: bytes.end(), int(0));
  return sum;
}

template <typename Counts> void expand(Counts first, Counts last) {
  Vector<typename std::iterator_traits<Counts>::difference_type> starts(last - first);
  thrust::exclusive_scan(first, last, starts.begin());
}
template void expand(Vector<int>::iterator, Vector<int>::iterator);

size_t right(Vector<uint8_t> &flags, Vector<int> &counts, Vector<int64_t> &starts, Vector<float> &reals) {
  thrust::exclusive_scan(flags.begin(), flags.end(), counts.begin(), 0);
  thrust::inclusive_scan(counts.begin(), counts.end(), starts.begin(), thrust::maximum<int>());
  thrust::inclusive_scan(counts.begin(), counts.end(), counts.begin());
  thrust::inclusive_scan(counts.begin(), counts.end(), reals.begin());
  return thrust::reduce(counts.begin(), counts.end());
}
