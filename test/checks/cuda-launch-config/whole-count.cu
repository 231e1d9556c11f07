// RUN: %verdicts %s

#include <algorithm>

__global__ void work(int *p, int n);
int divideUp(int a, int b) { return (a + b - 1) / b; }

struct Model {
  int atoms;
  void step(int *p) {
    work<<<(atoms - 1) / 128 + 1, atoms>>>(p, atoms); // FOUND: computed for blocks of 128 threads
  }
};

void wrong(int *p, int n) {
  work<<<divideUp(n, 256), n>>>(p, n); // FOUND: blocks of 256
  work<<<ceil(n / 512.0), n>>>(p, n); // FOUND: blocks of 512
  const dim3 grid(2 * n / 64 + 1), block(2 * n);
  work<<<grid, block>>>(p, n); // FOUND: blocks of 64
}

void rows_of_a_square(int *p, int n) {
  work<<<n / 32, n>>>(p, n);
  work<<<(n + 3) / 4, n>>>(p, n);
  work<<<n, n>>>(p, n);
}

void small(int *p, int n) {
  work<<<divideUp(n, 256), std::min(n, 256)>>>(p, n);
  work<<<divideUp(n, 256), n < 256 ? n : 256>>>(p, n);
  if (n <= 256)
    work<<<divideUp(n, 256), n>>>(p, n);
}
