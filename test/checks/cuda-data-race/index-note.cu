// RUN: %check-rule %s cuda-data-race

__global__ void number(int *out) {
  const int cell = threadIdx.x * threadIdx.y;
  out[cell] = threadIdx.x;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} store different values in the same element of 'out'
  // CHECK-MESSAGES: :[[@LINE-3]]:20: note: the index is computed here
}

void run(int *out) { number<<<1, dim3(8, 8)>>>(out); }
