// RUN: %check-rule %s thrust-host-memory-in-device-algorithm

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <vector>

struct Ignore {
  template <typename Row> __device__ void operator()(Row) const {}
};
struct Twice {
  const char *label;
  __host__ __device__ int operator()(int x) const { return 2 * x; }
};

void run(thrust::device_vector<int> &values, std::vector<int> &onHost) {
  auto picked = thrust::make_permutation_iterator(values.begin(), onHost.data());
  thrust::reduce(thrust::device, picked, picked + 2);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'picked' is in host memory
  auto rows = thrust::make_zip_iterator(thrust::make_tuple(values.begin(), onHost.begin()));
  thrust::for_each(rows, rows + 2, Ignore());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'rows' is in host memory

  auto doubled = thrust::make_transform_iterator(values.begin(), Twice{"unused"});
  thrust::reduce(doubled, doubled + 2);
  auto there = thrust::make_transform_iterator(onHost.data(), Twice());
  thrust::reduce(there, there + 2);
  there = thrust::make_transform_iterator(values.data().get(), Twice());
  thrust::reduce(thrust::device, there, there + 2);
}
