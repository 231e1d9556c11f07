// RUN: %check-rule %s cudapolicy-default-stream

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/sort.h>

using Ints = thrust::device_vector<int>;

void parameter(Ints &v, int *p, cudaStream_t stream) {
  thrust::sort(v.begin(), v.end());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: thrust::sort runs on the default stream although 'stream' is at hand
  // CHECK-FIXES: thrust::sort(thrust::cuda::par.on(stream), v.begin(), v.end());
  thrust::fill(thrust::device, p, p + 4, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: thrust::fill
  // CHECK-FIXES: thrust::fill(thrust::cuda::par.on(stream), p, p + 4, 0);
}

struct Worker {
  cudaStream_t queue;
  void run(int *p) {
    thrust::fill(thrust::cuda::par_nosync, p, p + 4, 0);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'queue'
    // CHECK-FIXES: thrust::cuda::par_nosync.on(queue), p
  }
};

void two(Ints &v, cudaStream_t first, cudaStream_t second) {
  thrust::sort(v.begin(), v.end());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: thrust::sort
  // CHECK-FIXES: thrust::sort(v.begin(), v.end());
}

void silent(Ints &v, thrust::host_vector<int> &h) {
  cudaStream_t stream;
  thrust::sort(v.begin(), v.end());
  cudaStreamCreate(&stream);
  thrust::sort(thrust::cuda::par.on(stream), v.begin(), v.end());
  thrust::sort(h.begin(), h.end());
  thrust::copy(v.begin(), v.end(), h.begin());
  cudaStreamDestroy(stream);
  thrust::sort(v.begin(), v.end());
}
