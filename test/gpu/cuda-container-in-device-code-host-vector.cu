// RUN: %check-on-gpu %s

#include <cstdio>
#include <vector>

__global__ void weigh(std::vector<int> values,
                      const std::vector<int> &weights) {
  if (threadIdx.x < values.size())
    values[threadIdx.x] *= weights[threadIdx.x];
}

int main() {
  std::vector<int> values{1, 2, 3};
  const std::vector<int> weights{4, 5, 6};
  weigh<<<1, 32>>>(values, weights);
  std::printf("%d %d %d\n", values[0], values[1], values[2]);
  // CHECK: 4 10 18
}
