// RUN: %check-rule %s cuda-memory-leak --any-fixes

bool succeeded(cudaError_t status, const char *what);
struct Outcome {
  Outcome(cudaError_t status);
  bool ok() const;
};
bool work();

bool judged_in_place() {
  float *v;
  if (!succeeded(cudaMalloc(&v, 16), "allocate"))
    return false;
  return succeeded(cudaFree(v), "free");
}

bool judged_later() {
  float *v;
  const int status = cudaMalloc(&v, 16);
  const bool ok = succeeded((cudaError_t)status, "allocate");
  if (!ok)
    return false;
  cudaFree(v);
  return true;
}

bool judged_by_a_class() {
  float *v;
  Outcome outcome(cudaMalloc(&v, 16));
  if (!outcome.ok())
    return false;
  cudaFree(v);
  return true;
}

bool only_logged() {
  float *v;
  succeeded(cudaMalloc(&v, 16), "allocate");
  if (!work())
    return false;
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the device memory that 'v' points to is not freed on this way out
  cudaFree(v);
  return true;
}

bool another_call_failed() {
  float *v;
  cudaMalloc(&v, 16);
  if (!succeeded(cudaMemset(v, 0, 16), "clear"))
    return false;
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the device memory that 'v' points to is not freed on this way out
  cudaFree(v);
  return true;
}
