// RUN: %verdicts %s --checks=-*,cuda-use-after-free
// A double free is reported at the call to delete.

#include <memory>

struct Owner {
  int *p;
  Owner() { cudaMalloc(&p, 4); }
  Owner(const Owner &) = delete;
  ~Owner() { cudaFree(p); }
  void finish() {
    cudaFree(p); // FOUND: '~Owner' frees again later
  }
};

void by_method() {
  Owner owner;
  owner.finish();
}

static void release(int *p) { cudaFree(p); }

void by_hand() {
  Owner owner;
  cudaFree(owner.p); // FOUND: this frees memory that '~Owner' frees again later
}

void by_helper() {
  Owner owner;
  release(owner.p); // FOUND: the memory is freed here
}

void caller() { by_hand(); }

struct Deleter {
  void operator()(int *p) const { cudaFree(p); }
};

void smart_pointer(int *given) {
  std::unique_ptr<int, Deleter> owner(given);
  cudaFree(owner.get()); // FOUND: its owner frees again later
}

struct Plan {
  int *in, *out;
};
static void destroy(Plan &plan) {
  cudaFree(plan.in);
  cudaFree(plan.out);
}

void before_cleanup(Plan &plan) {
  cudaFree(plan.out); // FOUND: 'destroy' frees again later
  destroy(plan);
}

void after_cleanup(Plan &plan) {
  destroy(plan);
  cudaFree(plan.out); // FOUND: has already been freed
}

// The first call is needed on the other path.
void sometimes(int *p, bool failed) {
  cudaFree(p);
  if (failed)
    release(p); // FOUND: has already been freed
}

void disowned() {
  Owner owner;
  cudaFree(owner.p);
  owner.p = nullptr;
}
