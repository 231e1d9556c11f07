// A kernel for each way in which a finding is reproduced.

#include <cstdio>

int defined_elsewhere(int);

namespace image {
class Plane {
public:
  Plane(float *cells, int count) : cells(cells), count(count) {}
  __device__ float *data() const { return cells; }
  __device__ int size() const { return count; }

private:
  float *cells;
  int count;
};

template <class Number, int Value>
static __global__ void clear(Plane plane, Number scale) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= plane.size())
    plane.data()[i] = Value * scale;
}
} // namespace image

namespace {
__global__ void reverse(int *cells) {
  __shared__ int tile[128];
  tile[threadIdx.x] = cells[threadIdx.x];
  cells[threadIdx.x] = tile[127 - threadIdx.x];
}
} // namespace

__global__ void spill(float *out) {
  __shared__ float first[64], second[256];
  second[threadIdx.x] = 2;
  first[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = first[63 - threadIdx.x % 64] + second[127 - threadIdx.x];
}

__global__ void sum(const float *cells, float *total, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    *total += cells[i];
}

__global__ void twice(int *cells) { cells[threadIdx.x] *= 2; }
__global__ void twice(int *cells, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    cells[i] *= 2;
}

__global__ void halve(float *cells, int count, bool is_wanted) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= count && is_wanted)
    cells[i] /= 2;
}

__global__ void part(int *cells) {
  if (threadIdx.x % 2) {
    cells[threadIdx.x] = 1;
    __syncthreads();
  }
  __syncthreads();
}

void halve_all(float *cells, int count, bool is_wanted) {
  halve<<<(count + 127) / 128, 128>>>(cells, count, is_wanted);
}

void double_all(int *cells, int count) {
  twice<<<count / 64, 64>>>(cells, count);
}

int main() {
  float *cells, *total;
  int *numbers;
  cudaMalloc(&cells, 1000 * sizeof(float));
  cudaMalloc(&numbers, 128 * sizeof(int));
  cudaMalloc(&total, sizeof(float));
  cudaMemset(numbers, 0, 128 * sizeof(int));
  cudaMemset(total, 0, sizeof(float));
  image::clear<double, 3><<<4, 256>>>(image::Plane(cells, 1000), 0.5);
  reverse<<<1, 128>>>(numbers);
  spill<<<1, 128>>>(cells);
  sum<<<4, 256>>>(cells, total, 1000);
  part<<<1, 64>>>(numbers);
  cudaFree(cells);
  cudaFree(numbers);
  std::printf("%d\n", defined_elsewhere(1));
}
