// RUN: %check-rule %s cuda-host-pointer-in-kernel

__global__ void clear(float *values) { values[threadIdx.x] = 0; }

void registered() {
  float *values = new float[4];
  cudaHostRegister(values, 4 * sizeof(float), cudaHostRegisterMapped);
  clear<<<1, 4>>>(values);
}

void pin(float *values) { cudaHostRegister(values, 16, cudaHostRegisterMapped); }

// Another function may have registered these.
float table[4];
void global() { clear<<<1, 4>>>(table); }
