// RUN: %check-rule %s cuda-pointer-indirection

void read(double *result, const double *device, double *const *table) {
  cudaMemcpy(&result, device, sizeof(double), cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMemcpy is given the address of the pointer 'result'
  // CHECK-FIXES: cudaMemcpy(result, device, sizeof(double), cudaMemcpyDeviceToHost);
  cudaMemcpy(&result, table, sizeof(double *), cudaMemcpyDeviceToHost);
  // CHECK-FIXES: cudaMemcpy(&result, table,
}

__constant__ double gain;

// The C interface takes the address of a symbol.
void upload(const double *value) { cudaMemcpyToSymbol((const void *)&gain, value, sizeof(gain)); }
