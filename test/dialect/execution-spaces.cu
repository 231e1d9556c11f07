// RUN: %status 0 cuda-tidy %s --

// Declarations that differ in execution space are one function.
float twice(float);
__host__ __device__ float twice(float x) { return 2 * x; }
struct Cell {
  __device__ Cell() = default;
  __host__ __device__ int size() const;
  __device__ int lane() const;
};
int Cell::size() const { return 1; }
int Cell::lane() const { return threadIdx.x; }

template <class T> __device__ T same(T x) { return x; }
template float same<float>(float);
template <> int same<int>(int x) { return x + 0; }
template <class T> __host__ __device__ T relay(T x) { return same(x); }
__device__ constexpr int square(int x) { return x * x; }
constexpr int Area = square(4);

struct Counter {
  int hits = 0;
};
struct Bare {
  Bare() {}
  int value;
};
template <int (*Step)(int)> __global__ void child(int *out) { *out = Step(1); }
__global__ void parent(int *out) {
  __shared__ Counter counter;
  __shared__ Bare bare[Area];
  __device__ __shared__ int first;
  if (threadIdx.x == 0)
    counter.hits = bare[0].value = first = Cell().size() + Cell().lane();
  *out = twice(1) + relay(2);
  child<same<int>><<<1, 1>>>(out);
}

int host(int *out) {
  decltype(same(1)) size = Cell().size();
  child<same<int>><<<1, 1>>>(out);
  return size + twice(1);
}

#include <utility>

struct Window {
  __device__ float weight(float x) const { return x; }
};
template <class W> __device__ decltype(std::declval<W>().weight(0)) weigh(W &w) { return w.weight(1); }
template <class W> size_t bytes_of_weight(W *w) { return sizeof(decltype(weigh(*w))); }
size_t bytes(Window *w) { return bytes_of_weight(w); }

// CCCL 3.2 has deduction guides for the host alone.
template <class T> struct Box {
  __host__ Box(T *);
};
template <class T> __host__ Box(const T *) -> Box<const T>;
