// RUN: %verdicts %s -- %torch

#include <torch/types.h>

using torch::Tensor;

__global__ void twice(const float *in, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
}

template <typename T> __global__ void clear(T *out) { out[threadIdx.x] = 0; }

__global__ void corner(torch::PackedTensorAccessor32<float, 2> cells) { cells[0][0] = 1; }

__global__ void inclusive(float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) // FOUND: cuda-out-of-bounds
    out[i] = 0;
}

void grow(Tensor);

void made_on_the_cpu(Tensor x) {
  auto y = torch::empty({8});
  twice<<<1, 8>>>(x.data_ptr<float>(), y.data_ptr<float>(), 8); // FOUND: the tensor is made here, in host memory
  auto z = torch::zeros({8}, torch::dtype(torch::kFloat32));
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "clear", [&] {
    clear<<<1, 8>>>(z.data_ptr<scalar_t>()); // FOUND: cuda-host-pointer-in-kernel
  });
  auto cells = torch::ones({2, 2}, x.options().device(torch::kCPU));
  corner<<<1, 1>>>(cells.packed_accessor32<float, 2>()); // FOUND: cuda-host-pointer-in-kernel
}

void made_on_the_gpu(Tensor x, torch::TensorOptions given, torch::Device device, float *raw) {
  auto run = [&](const Tensor &y) { twice<<<1, 8>>>(x.data_ptr<float>(), y.data_ptr<float>(), 8); };
  run(torch::empty({8}, x.options()));
  run(torch::empty({8}, given));
  run(torch::empty({8}, device));
  run(torch::empty({8}, torch::dtype(torch::kFloat32).device("cuda:0")));
  run(torch::empty({8}, torch::TensorOptions().device(torch::kCUDA, 1)));
  run(torch::empty({8}, torch::TensorOptions().pinned_memory(true)));
  run(torch::empty({8}).cuda());
  run(torch::empty({8}).to(x.device()));
  run(torch::empty({8}).to(x));
  run(torch::empty({8}).type_as(x));
  run(torch::empty({8}).pin_memory());
  run(torch::empty_like(x));
  run(x.new_zeros({8}));
  run(x * torch::ones({}));
  run(torch::ones({}) * x);
  run(torch::from_blob(raw, {8}));
  run(x.to(torch::kCPU, true));
  run(torch::empty({0}));
  auto moved = torch::empty({8});
  moved = moved.to(torch::kCUDA);
  run(moved);
}

float read_on_the_host(Tensor x, Tensor either) {
  auto y = torch::zeros({8}, torch::kCUDA);
  float sum = y.data_ptr<float>()[0]; // FOUND: use a copy of the tensor from cpu()
  TORCH_CHECK(x.is_cuda(), "x must be on a GPU");
  sum += x.accessor<float, 2>()[0][1]; // FOUND: cuda-host-access-to-device-memory
  auto like = torch::empty({8}, x.options());
  sum += *like.data_ptr<float>(); // FOUND: cuda-host-access-to-device-memory
  auto copy = y.cpu();
  sum += copy.data_ptr<float>()[0] + y[0].item<float>();
  if (either.device().is_cuda())
    twice<<<1, 8>>>(either.data_ptr<float>(), y.data_ptr<float>(), 8);
  else
    sum += either.data_ptr<float>()[0];
  return sum;
}

void temporaries(Tensor x, Tensor dense, Tensor y) {
  const float *in = x.contiguous().data_ptr<float>();
  auto scratch = torch::zeros_like(x);
  twice<<<1, 8>>>(in, y.data_ptr<float>(), 8); // FOUND: no longer exists, if it was a copy

  TORCH_CHECK(dense.is_contiguous());
  in = dense.contiguous().data_ptr<float>();
  scratch = torch::zeros_like(x);
  twice<<<1, 8>>>(in, y.data_ptr<float>(), 8);
  twice<<<1, 8>>>(x.contiguous().data_ptr<float>(), y.contiguous().data_ptr<float>(), 8);
  // Nothing takes the memory before the kernel has used it.
  in = x.contiguous().data_ptr<float>();
  twice<<<1, 8>>>(in, y.data_ptr<float>(), 8);
}

float on_the_cpu_it_is_freed_at_once(Tensor x) {
  TORCH_CHECK(x.is_cuda());
  const float *values = x.cpu().data_ptr<float>();
  return values[0]; // FOUND: no longer exists; keep
}

void owners(Tensor x, std::vector<Tensor> &all) {
  Tensor kept, view;
  float *first, *second, *third;
  {
    auto a = torch::empty({8}, x.options()), b = torch::empty({8}, x.options()), c = torch::empty({8}, x.options());
    first = a.data_ptr<float>(), second = b.data_ptr<float>(), third = c.data_ptr<float>();
    kept = a;
    view = b.view({2, 4});
    all.push_back(c);
  }
  auto later = torch::empty({8}, x.options());
  twice<<<1, 8>>>(first, second, 8);
  twice<<<1, 8>>>(second, third, 8);
}

void sizes(Tensor x, float *to) {
  cudaMemset(x.data_ptr<float>(), 0, x.numel()); // SAFE: x.numel() * sizeof(float));
  cudaMemset(x.data_ptr(), 0, x.numel() * x.element_size());
  cudaMemcpy(to, x.data_ptr<float>(), x.nbytes(), cudaMemcpyDeviceToHost);
  const int n = x.numel();
  inclusive<<<(n + 255) / 256, 256>>>(x.data_ptr<float>(), n);

  auto small = torch::empty({2, 2}, x.options());
  cudaMemset(small.data_ptr<float>(), 0, 32); // FOUND: 32 bytes, where there are 16
  small.resize_({8});
  cudaMemset(small.data_ptr<float>(), 0, 32);
  auto other = torch::empty({2}, x.options());
  grow(other);
  cudaMemset(other.data_ptr<float>(), 0, 32);
}
