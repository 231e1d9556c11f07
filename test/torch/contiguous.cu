// RUN: %verdicts %s --checks=-*,cudapolicy-torch-contiguous -- %torch

#include <torch/types.h>

using torch::Tensor;

__global__ void twice(const float *in, float *out, int step = 1) { out[threadIdx.x] = 2 * in[threadIdx.x * step]; }

void unchecked(Tensor x, Tensor y) {
  twice<<<1, 32>>>(x.data_ptr<float>(), // UNSAFE: { x = x.contiguous(); TORCH_CHECK(y.is_contiguous(), "y must be contiguous"); twice
                   y.data_ptr<float>()); // FOUND: 'y' is contiguous
}

void by_reference(const Tensor &x, float *out) {
  twice<<<1, 32>>>(x.data_ptr<float>(), out); // UNSAFE: TORCH_CHECK(x.is_contiguous()
}

void changed_in_place(Tensor z, float *out) {
  z.add_(1);
  twice<<<1, 32>>>(z.data_ptr<float>(), out); // UNSAFE: TORCH_CHECK(z.is_contiguous()
}

void transposed(Tensor x, float *out) {
  const Tensor turned = x.contiguous().t();
  twice<<<1, 32>>>(turned.data_ptr<float>(), out); // FOUND: 'turned' is contiguous
}

static void require(const Tensor &any) { TORCH_CHECK(any.is_contiguous()); }
static void inner(Tensor x, float *out) { twice<<<1, 32>>>(x.data_ptr<float>(), out); }

float right(Tensor a, Tensor b, Tensor c, Tensor d, Tensor e, Tensor one, float *out) {
  TORCH_CHECK(a.is_contiguous());
  b = b.contiguous();
  require(c);
  twice<<<1, 32>>>(a.data_ptr<float>(), b.data_ptr<float>());
  twice<<<1, 32>>>(c.data_ptr<float>(), torch::empty({32}, a.options()).data_ptr<float>());
  twice<<<1, 32>>>(d.data_ptr<float>(), out, d.stride(0));
  inner(e.contiguous(), out);
  inner(a.select(0, 1), out);
  return *one.data_ptr<float>();
}
