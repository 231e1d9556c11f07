// RUN: %check-rule %s cudapolicy-unchecked-launch --config="{CheckOptions: {cuda-tidy.CheckMacro: require}}"

void require(cudaError_t status);
__global__ void step() {}

void reports(bool again) {
  require(cudaGetLastError());
  step<<<1, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing calls cudaGetLastError after this launch, so it goes unnoticed if 'step' does not start
  // CHECK-FIXES: step<<<1, 1>>>();
  // CHECK-FIXES-NEXT: require(cudaGetLastError());
  require(cudaDeviceSynchronize());
  if (again)
    step<<<1, 1>>>();
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing calls
  // CHECK-FIXES: if (again) {
  // CHECK-FIXES-NEXT: step<<<1, 1>>>();
  // CHECK-FIXES-NEXT: require(cudaGetLastError());
  cudaGetLastError();
}

void checkLaunch() { require(cudaPeekAtLastError()); }
void start() { step<<<1, 1>>>(); }

void silent() {
  step<<<1, 1>>>();
  start();
  checkLaunch();
  require(cudaLaunchKernel((void *)step, 1, 1, nullptr, 0, 0));
}
