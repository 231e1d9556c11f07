// RUN: %check-rule %s cuda-pointer-indirection

constexpr cudaMemcpyKind Up = cudaMemcpyHostToDevice;
__device__ float *table;
__global__ void use(float *p);

void missing(int n) {
  float *d;
  cudaMalloc((void **)d, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMalloc needs the address of 'd', to store the new pointer in it
  // CHECK-FIXES: cudaMalloc((void **)&d, n);
  float **rows = nullptr;
  cudaMalloc(rows, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMalloc needs the address of 'rows', to store the new pointer in it
  // CHECK-FIXES: cudaMalloc(&rows, n);
  int total = 0;
  cudaMemcpy(total, d, sizeof(int), cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMemcpy needs the address of 'total', and not its value
  // CHECK-FIXES: cudaMemcpy(&total, d, sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpyToSymbol(table, d, sizeof(d));
  // CHECK-MESSAGES: :[[@LINE-1]]:29: warning: cudaMemcpyToSymbol needs the address of 'd', and not its value
  // CHECK-FIXES: cudaMemcpyToSymbol(table, &d, sizeof(d));
}

void extra(float *d, float *h, int n) {
  cudaMemcpy(&d, h, n * sizeof(float), Up);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMemcpy is given the address of the pointer 'd', and not the memory that it points to
  // CHECK-FIXES: cudaMemcpy(d, h, n * sizeof(float), Up);
  cudaMemcpy(h, d, 4, cudaMemcpyDeviceToHost);
  cudaMemcpy(&h, d, n * sizeof(float), cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMemcpy is given the address of the pointer 'h', and not the memory that it points to
  // CHECK-FIXES: cudaMemcpy(h, d, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaMemset(&d, 0, 8);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: cudaMemset is given the address of the pointer 'd', and not the memory that it points to
  // CHECK-FIXES: cudaMemset(d, 0, 8);
  cudaFree(&d);
  // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: cudaFree is given the address of the pointer 'd', and not the memory that it points to
  // CHECK-FIXES: cudaFree(d);
}

static void by_value(float *out, int n) {
// CHECK-FIXES: static void by_value(float *&out, int n) {
  cudaMalloc(&out, n * sizeof(float));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this stores the new pointer in 'out', a copy of the caller's argument, so the caller never gets it
}

static void by_pointer(float **out, int n) {
  cudaMalloc((void **)&out, n * sizeof(float));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this stores the new pointer in 'out', a copy of the caller's argument, so the caller never gets it
  // CHECK-FIXES: cudaMalloc((void **)out, n * sizeof(float));
}

// What follows is right.

void allocate(float **out, void **untyped, float *&reference) {
  cudaMalloc(out, 4);
  cudaMalloc((void **)out, 4);
  cudaMalloc(untyped, 4);
  cudaMalloc(&reference, 4);
}

void pointers_as_data(float **slot, float *d, float *scratch) {
  cudaMemcpy(slot, &d, sizeof(d), Up);
  cudaMemcpy(&d, slot, sizeof(float *), cudaMemcpyDeviceToHost);
  cudaMemcpyToSymbol(table, &d, sizeof(d));
  cudaMalloc(&scratch, 4);
  use<<<1, 1>>>(scratch);
  cudaFree(scratch);
}
