// RUN: %verdicts %s --checks=-*,thrust-non-associative-operator

#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

void wrong(thrust::device_vector<int> &v) {
  thrust::reduce(v.begin(), v.end(), 9, thrust::minus<int>()); // FOUND: (a - b) - c
  thrust::inclusive_scan(v.begin(), v.end(), v.begin(), thrust::divides<int>()); // FOUND: (a / b) / c
  thrust::reduce(v.begin(), v.end(), 9, [] __host__ __device__(int a, int b) { return a % b; }); // FOUND: (a % b) % c
  thrust::inner_product(v.begin(), v.end(), v.begin(), 0, thrust::minus<int>(), thrust::plus<int>()); // FOUND: inner_product
}

void right(thrust::device_vector<int> &v, int *host) {
  thrust::inner_product(v.begin(), v.end(), v.begin(), 0, thrust::plus<int>(), thrust::minus<int>());
  thrust::transform(v.begin(), v.end(), v.begin(), v.begin(), thrust::minus<int>());
  thrust::reduce(v.begin(), v.end(), 0, [] __host__ __device__(int a, int b) { return (a + b) % 7; });
  thrust::reduce(thrust::seq, host, host + 4, 9, thrust::minus<int>());
  std::accumulate(host, host + 4, 9, std::minus<int>());
}
