// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>

struct Field {
  thrust::device_vector<float> values;
  thrust::device_vector<float> unused;
  int width;
};

struct Model {
  Field heat;
  Field source;
  float rate;
};

__device__ float last(const thrust::device_vector<float> &values) {
  return values.back();
}

__device__ float sample(const Field &field, int x, int y) {
  return field.values[y * field.width + x] + last(field.values);
}

__device__ void warm(Model *model, int i) {
  model->heat.values[i] += model->rate * sample(model->source, i, 1);
}

__global__ void step(Model model) {
  if (threadIdx.x < model.heat.values.size())
    warm(&model, threadIdx.x);
}

__device__ int rowSum(const thrust::device_vector<int> *rows, int row) {
  int sum = 0;
  for (size_t i = 0; i < rows[row].size(); ++i)
    sum += rows[row][i];
  return sum;
}

__global__ void total(thrust::device_vector<int> *rows, int *sum) {
  *sum = rowSum(rows, 0) + rowSum(rows, 1);
}

int main() {
  Model model;
  model.heat.values.assign(2, 1.0f);
  model.source.values.assign(4, 3.0f);
  model.source.values[2] = 5.0f;
  model.source.width = 2;
  model.rate = 0.5f;
  step<<<1, 32>>>(model);
  std::printf("%g %g\n", float(model.heat.values[0]),
              float(model.heat.values[1]));
  // CHECK: 5 4

  thrust::device_vector<int> rows[2], sum(1);
  rows[0].assign(2, 10);
  rows[1].assign(3, 1);
  total<<<1, 1>>>(rows, thrust::raw_pointer_cast(sum.data()));
  std::printf("%d\n", int(sum[0]));
  // CHECK-NEXT: 23
}
