// RUN: %verdicts %s

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/sort.h>

using Vector = thrust::device_vector<int>;

void braces() {
  Vector in(8), out{8}; // FOUND: thrust-brace-init-size
  thrust::copy(in.begin(), in.end(), out.begin()); // FOUND: braces list its elements
}

void search() {
  Vector keys(8), wanted(4), few(2), enough(4), none;
  thrust::lower_bound(keys.begin(), keys.end(), wanted.begin(), wanted.end(), enough.begin());
  thrust::lower_bound(keys.begin(), keys.end(), wanted.begin(), wanted.end(), wanted.begin());
  thrust::lower_bound(keys.begin(), keys.end(), wanted.begin(), wanted.end(), few.begin()); // FOUND: 'few' has 2 elements here, where 4 are needed
  thrust::upper_bound(keys.begin(), keys.end(), wanted.begin(), wanted.end(), none.begin()); // UNSAFE: none.resize(wanted.size());
  thrust::lower_bound(keys.begin(), keys.end(), wanted.begin(), wanted.end(), keys.begin()); // FOUND: thrust-overlapping-ranges
}

void zips() {
  Vector x(8), y(6), z(8), longer(9);
  thrust::sort(thrust::make_zip_iterator(thrust::make_tuple(x.begin(), longer.begin())),
               thrust::make_zip_iterator(thrust::make_tuple(x.end(), longer.end())));
  thrust::sort(thrust::make_zip_iterator(thrust::make_tuple(x.begin(), y.begin())), // FOUND: 'y' has 6 elements here, where 8 are needed
               thrust::make_zip_iterator(thrust::make_tuple(x.end(), y.end())));
  Vector values(7);
  thrust::sort_by_key(x.begin(), x.end(), thrust::make_zip_iterator(z.begin(), values.begin())); // FOUND: 'values' has 7 elements
}

void tables_may_be_short() {
  Vector keys(8), table(2), index(8), out(8);
  thrust::sort_by_key(keys.begin(), keys.end(),
                      thrust::make_zip_iterator(out.begin(), thrust::make_permutation_iterator(table.begin(), index.begin())));
}
