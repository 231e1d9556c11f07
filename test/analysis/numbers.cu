// RUN: cuda-tidy %s --dump=memory -- | FileCheck %s

__global__ void fill(float *v, int n) {}

void terms(int rows, int columns, unsigned char small) {
  float *d;
  cudaMalloc(&d, rows * (columns + 1) * sizeof(float));
  // CHECK: :[[@LINE-1]]:3: call cudaMalloc({{.*}}, 4*$1 + 4*($1 * $2))
  fill<<<(rows + 255) / 256, 256>>>(d, rows % 8);
  // CHECK: :[[@LINE-1]]:3: launch fill<<<((($1 + 255) / 256), 1, 1), (256, 1, 1), 0>>>({{.*}}, ($1 % 8))
  fill<<<1, 1>>>(nullptr, rows * 512 / 256 + rows * 64 % 32);
  // CHECK: :[[@LINE-1]]:3: launch {{.*}}(0, 2*$1){{$}}
  fill<<<1, 1>>>(nullptr, (unsigned char)(300 + 0 * rows));
  // CHECK: :[[@LINE-1]]:3: launch {{.*}}(0, 44){{$}}
  if (small > 255 || rows % 8 > 7)
    cudaDeviceReset();
  // CHECK-NOT: cudaDeviceReset
  cudaFree(d);
}

void conditions(int n, int most) {
  if (n <= 0)
    return;
  if (n < most)
    fill<<<1, 1>>>(nullptr, n);
  // CHECK: :[[@LINE-1]]:5: launch {{.*}}(0, $1); if $1 - 1 >= 0 and -$1 + $2 - 1 >= 0{{$}}
  fill<<<1, 1>>>(nullptr, n);
  // CHECK: :[[@LINE-1]]:3: launch {{.*}}(0, $1); if $1 - 1 >= 0{{$}}
  if (n == 0 || 2 * n < 2)
    cudaDeviceReset();
  // CHECK-NOT: cudaDeviceReset
}

// An unsigned comparison of what may have wrapped decides nothing.
void wrapped(int i, unsigned n) {
  if ((unsigned)(i - 1) < n)
    return;
  if (i == 0)
    cudaDeviceSynchronize();
  // CHECK: :[[@LINE-1]]:5: call cudaDeviceSynchronize
  if ((unsigned)i == 0xffffffffu)
    cudaDeviceSynchronize();
  // CHECK: :[[@LINE-1]]:5: call cudaDeviceSynchronize
}

void negative(signed char c) {
  if ((unsigned)c > 200)
    cudaDeviceSynchronize();
  // CHECK: :[[@LINE-1]]:5: call cudaDeviceSynchronize
}
