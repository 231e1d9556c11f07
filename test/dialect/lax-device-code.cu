// RUN: %status 0 cuda-tidy %s --

struct Traits {
  using Sum = double;
  template <class T> struct Box {
    T value;
  };
};
template <class T> struct Base {
  __device__ T doubled(T x) const { return x + x; }
};
template <class T, class P> struct Derived : Base<T> {
  __device__ double total(T x) const {
    typename P::Box<T> box{doubled(x)};
    return P::Sum(box.value);
  }
};

__global__ void kernel(float out[__restrict__]) {
  register unsigned low = (unsigned)out;
#pragma unroll -1
  for (int i = 0; i < 4; ++i)
    out[i] = Derived<int, Traits>().total(low);
#pragma unroll
  if (low)
    out[0] = 0;
}

extern const dim3 blockDim;
extern const uint3 threadIdx;

#define UNROLL #pragma unroll 2 // nvcc reads the expansion again.
__global__ void pragma_from_a_macro(int *out) {
  UNROLL
  for (int i = 0; i < 4; ++i)
    out[threadIdx.x] = i + blockDim.x;
}
