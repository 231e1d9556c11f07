// RUN: %check-rule %s cuda-memory-leak

#include <cstdlib>
#include <vector>

__global__ void touch(int *p) { *p = 1; }

void never_freed() {
  int *d;
  cudaMalloc(&d, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the device memory that 'd' points to is never freed
  touch<<<1, 1>>>(d);
  // CHECK-FIXES: cudaFree(d);
}

int early_return(int n) {
  int *pinned;
  cudaMallocHost(&pinned, 4);
  if (n < 0)
  // CHECK-FIXES: if (n < 0) {
  // CHECK-FIXES: cudaFreeHost(pinned);
    return -1;
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the pinned host memory that 'pinned' points to is not freed on this way out
    // CHECK-FIXES: }
  cudaFreeHost(pinned);
  return 0;
}

void each_pass(int n) {
  int *d;
  for (int i = 0; i < n; ++i) {
    cudaMalloc(&d, 4);
    // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: the device memory that 'd' points to is lost here, without being freed
    touch<<<1, 1>>>(d);
  }
  cudaFree(d);
}

class Pair {
public:
  Pair() {
    cudaMalloc(&a_, 4);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the device memory that 'a_' points to is never freed
    cudaMalloc(&b_, 4);
  }
  ~Pair() {
    cudaFree(b_);
    // CHECK-FIXES: cudaFree(a_);
  }

private:
  int *a_, *b_;
};

// What follows is right.

int *kept;
void take(int *);

int *hands_over(std::vector<int *> &all, int **out) {
  int *a, *b, *c, *d;
  cudaMalloc(&a, 4);
  cudaMalloc(&b, 4);
  cudaMalloc(&c, 4);
  cudaMalloc(&d, 4);
  cudaMalloc(out, 4);
  kept = a;
  take(b);
  all.push_back(c);
  return d;
}

cudaError_t every_path(int n) {
  int *d = nullptr, *extra = nullptr;
  if (cudaError_t status = cudaMalloc(&d, 4))
    return status;
  if (n == 0)
    std::exit(1);
  if (n > 9)
    cudaMalloc(&extra, 4);
  if (n < 0)
    goto done;
  touch<<<1, 1>>>(d);
done:
  if (extra)
    cudaFree(extra);
  return cudaFree(d);
}

struct Closable {
  Closable() { cudaMalloc(&p, 4); }
  ~Closable() {}
  void close() { cudaFree(p); }
  int *p;
};

int main() {
  int *d;
  cudaMalloc(&d, 4);
  return 0;
}
