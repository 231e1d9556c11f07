// RUN: %check-rule %s cuda-use-after-free

#include <memory>
#include <utility>

__global__ void touch(int *p) { *p = 1; }

void use_and_second_free(int *given) {
  int *d, h;
  cudaMalloc(&d, 4);
  int *alias = d;
  cudaFree(d);
  cudaMemcpy(&h, alias, 4, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'alias' points to memory that has been freed
  cudaFree(given);
  cudaFree(given);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this frees memory that has already been freed
}

static void release(int *p) { cudaFree(p); }

int through_helper() {
  int *m;
  cudaMallocManaged(&m, 4);
  release(m);
  return *m;
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: 'm' points to memory that has been freed
}

void next_pass(int n) {
  int *d;
  cudaMalloc(&d, 4);
  for (int i = 0; i < n; ++i) {
    touch<<<1, 1>>>(d);
    // CHECK-MESSAGES: :[[@LINE-1]]:21: warning: 'd' points to memory that has been freed
    cudaFree(d);
  }
}

struct Owner {
  int *p;
  Owner() { cudaMalloc(&p, 4); }
  ~Owner() { cudaFree(p); }
};
static void by_value(Owner copy) { touch<<<1, 1>>>(copy.p); }

void copied_owner() {
  Owner owner;
  by_value(owner);
  // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: 'owner' is copied here, and the destructor of each copy frees the same memory
}

void outlives_owner() {
  int *p;
  {
    Owner owner;
    p = owner.p;
  }
  touch<<<1, 1>>>(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: 'p' points to memory that has been freed
}

struct Deleter {
  void operator()(int *p) const { cudaFree(p); }
};

void after_reset_of_scope(int *given) {
  {
    std::unique_ptr<int, Deleter> owner(given);
  }
  touch<<<1, 1>>>(given);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'given' points to memory that has been freed
}

// What follows is right.

static Owner make() {
  Owner made;
  return made;
}

void right(int n, bool early) {
  Owner owner = make();
  touch<<<1, 1>>>(owner.p);
  int *d = nullptr, *e;
  for (int i = 0; i < n; ++i) {
    if (d)
      cudaFree(d);
    cudaMalloc(&d, 4);
    touch<<<1, 1>>>(d);
  }
  cudaMalloc(&e, 4);
  for (int i = 0; i < n; ++i) {
    touch<<<1, 1>>>(d);
    if (i == 0)
      cudaFree(e);
    if (i == n - 1)
      cudaFree(d);
  }
  cudaMalloc(&e, 4);
  if (early)
    cudaFree(e);
  if (!early)
    cudaFree(e);
  cudaMalloc(&e, 4);
  cudaFree(std::exchange(e, nullptr));
  cudaFree(e);
}

void graph_allocates_again(cudaGraphExec_t graph, int *from_graph) {
  cudaFree(from_graph);
  cudaGraphLaunch(graph, 0);
  touch<<<1, 1>>>(from_graph);
}
