// RUN: %verdicts %s --config="{CheckOptions: {cuda-tidy.UnboundedLaunches: true}}"
// RUN: %status 0 cuda-tidy %s --

#include <algorithm>
#include <cassert>

__global__ void work(int *p, int n);

void grows(int *p, int n, int rows) {
  work<<<1, n>>>(p, n); // FOUND: nothing bounds 'n', the block's size along x
  if (rows > 0)
    work<<<dim3(1, rows), 32>>>(p, n); // FOUND: exceeds 65535
  work<<<dim3(1, 1, n * rows), 32>>>(p, n); // FOUND: the grid's size along z
}

void optional(int *p, const int *shape) {
  const int rows = shape ? shape[1] : 0;
  work<<<dim3(1, rows), 32>>>(p, 0); // FOUND: exceeds 65535
}

void bounded(int *p, int n, int rows, int threads, unsigned char few, int height) {
  assert(n <= 1024);
  work<<<1, n>>>(p, n);
  work<<<rows, threads>>>(p, n);
  work<<<dim3(1, std::min(rows, 65535)), 32>>>(p, n);
  work<<<dim3(1, few), 32>>>(p, n);
  work<<<dim3(1, (height + 15) / 16), 32>>>(p, n);
}

static void helper(int *p, int rows) { work<<<dim3(1, rows), 32>>>(p, rows); }
void fixed(int *p) { helper(p, 100); }
