// RUN: %check-rule %s cuda-memory-leak --any-fixes

enum class Place { Host, Device };

static void release(float *v, Place place) {
  switch (place) {
  case Place::Host: break;
  case Place::Device: cudaFree(v); break;
  }
}

void released() {
  float *v;
  cudaMalloc(&v, 16);
  release(v, Place::Device);
}

void kept() {
  float *v;
  cudaMalloc(&v, 16);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the device memory that 'v' points to is never freed
  release(v, Place::Host);
}
