// RUN: %check-rule %s cuda-symbol-misuse

#include <cstdio>

__device__ int counter;
__device__ float samples[4];
__constant__ float gain;
__managed__ int shared_flag;
__constant__ const int Limit = 4;
__global__ void use(float *p) { p[0] = samples[0] * gain + counter; }

void values() {
  counter = 3;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'counter' lives on the GPU, and in host code its name gives a stand-in that the GPU never sees
  std::printf("%f\n", samples[1]);
  // CHECK-MESSAGES: :[[@LINE-1]]:23: warning: 'samples' lives on the GPU, and in host code its name gives a stand-in that the GPU never sees
  // CHECK-FIXES: int counter_value = 3;
  // CHECK-FIXES: cudaMemcpyToSymbol(counter, &counter_value, sizeof(counter_value));
  // CHECK-FIXES: float samples_value[4];
  // CHECK-FIXES: cudaMemcpyFromSymbol(&samples_value, samples, sizeof(samples_value));
  // CHECK-FIXES: std::printf("%f\n", samples_value[1]);
  ++counter;
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: 'counter' lives on the GPU, and in host code its name gives a stand-in that the GPU never sees
}

void addresses(float *h) {
  use<<<1, 1>>>(samples);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: 'samples' lives on the GPU, and in host code its name gives a host address that the GPU cannot use
  cudaMemcpy(&gain, h, sizeof(float), cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: 'gain' lives on the GPU, and in host code its name gives a host address that the GPU cannot use
  cudaMemcpy(h, samples, sizeof(samples), cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: 'samples' lives on the GPU, and in host code its name gives a host address that the GPU cannot use
  cudaMemset(&counter, 0, sizeof(int));
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: 'counter' lives on the GPU, and in host code its name gives a host address that the GPU cannot use
  // CHECK-FIXES: float *samples_address = nullptr;
  // CHECK-FIXES: cudaGetSymbolAddress((void **)&samples_address, samples);
  // CHECK-FIXES: use<<<1, 1>>>(samples_address);
  // CHECK-FIXES: cudaMemcpyToSymbol(gain, h, sizeof(float), 0, cudaMemcpyHostToDevice);
  // CHECK-FIXES: cudaMemcpyFromSymbol(h, samples, sizeof(samples), 0, cudaMemcpyDeviceToHost);
  // CHECK-FIXES: int *counter_address = nullptr;
  // CHECK-FIXES: cudaGetSymbolAddress((void **)&counter_address, counter);
  // CHECK-FIXES: cudaMemset(counter_address, 0, sizeof(int));
}

void symbol_arguments(float *h) {
  cudaMemcpyToSymbol("gain", h, sizeof(float));
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: cudaMemcpyToSymbol needs a __device__ or __constant__ variable itself, and will fail with a string
  // CHECK-FIXES: cudaMemcpyToSymbol(gain, h, sizeof(float));
  cudaMemcpyFromSymbol(h, &gain, sizeof(float));
  // CHECK-MESSAGES: :[[@LINE-1]]:27: warning: cudaMemcpyFromSymbol needs a __device__ or __constant__ variable itself, and will fail with its address
  // CHECK-FIXES: cudaMemcpyFromSymbol(h, gain, sizeof(float));
  float *d = h;
  cudaMemcpyToSymbol(d, h, sizeof(float));
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: cudaMemcpyToSymbol needs a __device__ or __constant__ variable itself, and will fail with the host variable 'd'
}

// What follows is right.

template <typename T> void upload(T &symbol, const T &value) {
  cudaMemcpyToSymbol(symbol, &value, sizeof(T));
}

int right(float *h) {
  cudaMemcpyToSymbol(samples, h, sizeof(samples));
  cudaMemcpyToSymbol((const void *)&gain, h, sizeof(gain));
  upload(counter, 1);
  float *address;
  cudaGetSymbolAddress((void **)&address, samples);
  use<<<1, 1>>>(address);
  shared_flag = Limit;
  return shared_flag;
}
