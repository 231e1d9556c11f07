// RUN: %check-rule %s cuda-host-pointer-in-kernel --any-fixes

#include <vector>

struct Picture {
  std::vector<float> pixels;
  float weights[3];
};

__global__ void blend(float *weights) { weights[0] = 1; }

void run() {
  Picture picture;
  blend<<<1, 1>>>(picture.weights);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: 'picture.weights' points to host memory
}
