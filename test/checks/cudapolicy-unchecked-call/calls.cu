// RUN: %check-rule %s cudapolicy-unchecked-call --config="{CheckOptions: {cuda-tidy.CheckMacro: REQUIRE}}"

#include <cstdlib>

void early() {
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status that 'cudaDeviceSynchronize' returns is dropped
  // CHECK-FIXES: {{^}}  cudaDeviceSynchronize();
}

cudaError_t require(cudaError_t status) {
  if (status != cudaSuccess)
    std::abort();
  return status;
}
#define REQUIRE(call) require(call)

cudaError_t upload(void *to) { return cudaMemset(to, 0, 4); }

void reports(void *p, bool release) {
  upload(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status that 'upload'
  // CHECK-FIXES: REQUIRE(upload(p));
  if (release)
    cudaFree(p);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status that 'cudaFree'
  // CHECK-FIXES: REQUIRE(cudaFree(p));
}

bool silent(void *p) {
  REQUIRE(cudaDeviceSynchronize());
  (void)cudaFree(p);
  cudaGetLastError();
  while (cudaStreamQuery(0)) {
  }
  const cudaError_t status = cudaDeviceReset();
  return status == cudaSuccess;
}
