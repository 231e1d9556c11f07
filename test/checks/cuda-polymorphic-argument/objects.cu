// RUN: %check-rule %s cuda-polymorphic-argument

#include <new>
#include <thrust/device_vector.h>
#include <thrust/transform.h>

struct Shape {
  __host__ __device__ virtual float area() const { return 0; }
  __device__ float twice() const { return 2 * area(); }
  float scale = 1;
};
struct Square : Shape {
  __host__ __device__ float area() const override { return scale * scale; }
};
struct Scene {
  Square floor;
  __device__ float operator()(float x) const { return x * floor.twice(); }
};

__device__ float measure(const Shape &shape) { return shape.area(); }
template <typename S> __global__ void byValue(S shape, float *out) {
  *out = measure(shape);
}
__global__ void inMember(Scene scene, float *out) { *out = scene(1); }
__global__ void byPointer(Shape *const *shapes, float *out) {
  const Shape *mine = shapes[threadIdx.x];
  *out = mine->area();
}
template <typename F> __global__ void apply(F f) { f(); }

void reports(Shape **table, Square *copy, float *out,
             thrust::device_vector<float> &v) {
  Square square;
  byValue<<<1, 1>>>(square, out);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'square' gives 'byValue' an object that was built on the host, so a call of its virtual function 'area'
  inMember<<<1, 1>>>(Scene(), out);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'Scene()' gives 'inMember'
  cudaMemcpy(copy, &square, sizeof square, cudaMemcpyHostToDevice);
  byPointer<<<1, 1>>>(table, out);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'table' gives 'byPointer'
  apply<<<1, 1>>>([=] __device__() { *out = measure(square); });
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: this lambda gives 'apply'
  thrust::transform(v.begin(), v.end(), v.begin(), Scene());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'Scene()' gives thrust::transform
}

struct Rule {
  __device__ virtual int apply() const { return 1; }
};
__global__ void build(Rule **rule) { *rule = new Rule; }
__global__ void use(Rule **rule, int *out) { *out = (*rule)->apply(); }
__global__ void onlyData(Square square, float *out) { *out = square.scale; }
__global__ void rebuilt(Square square, float *out) {
  const Square own(square);
  *out = measure(own) + square.Square::area();
}

void silent(Rule **rule, int *count, float *out) {
  build<<<1, 1>>>(rule);
  use<<<1, 1>>>(rule, count);
  onlyData<<<1, 1>>>(Square(), out);
  rebuilt<<<1, 1>>>(Square(), out);
}
