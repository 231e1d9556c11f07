// RUN: %verdicts %s --checks=-*,cuda-size-overflow

#include <thrust/device_vector.h>

const int side = 50000;
#define GIB (1024 * 1024 * 1024)

void products(float **p, char *q) {
  cudaMalloc(p, side * side * sizeof(float)); // SAFE: static_cast<size_t>(side) * side * sizeof(float)
  cudaMemset(q, 0, 4 * GIB); // SAFE: 0, static_cast<size_t>(4) * GIB)
  cudaMemset(q, 0, GIB * 4); // SAFE: 0, static_cast<size_t>(GIB) * 4)
  const size_t pool = 3 << 30; // SAFE: pool = static_cast<size_t>(3) << 30;
  cudaMalloc(p, pool);
  thrust::device_vector<char> cells(side * side); // FOUND: is 2500000000, which does not fit in 'int'
  cells.resize(side * side / 2); // DECLINED: kept in 32 bits
}

void variables(float **p, int *out) {
  int n = 1 << 30;
  const unsigned int bytes = n * sizeof(float); // SAFE: const size_t bytes = n * sizeof(float);
  cudaMalloc(p, bytes);
  int cells = side * side; // SAFE: size_t cells = static_cast<size_t>(side) * side;
  cudaMalloc(p, cells * sizeof(float));
  int used = side * side; // DECLINED: 'used' is used in 32 bits here
  cudaMalloc(p, used * sizeof(float));
  *out = used;
  int first = side * side, second = 0; // DECLINED: kept in 32 bits
  cudaMalloc(p, first);
}

static void allocate(float **p, int rows, int columns) {
  cudaMalloc(p, rows * columns * sizeof(float)); // SAFE: static_cast<size_t>(rows) * columns
}
void callers(float **p) {
  allocate(p, 10, 10);
  allocate(p, 65536, 65536);
}

void fits(float **p, int rows, int columns) {
  cudaMalloc(p, sizeof(float) * side * side);
  cudaMalloc(p, 3u << 30);
  cudaMalloc(p, 40000 * 40000 * sizeof(float));
  cudaMalloc(p, rows * columns * sizeof(float));
  const unsigned hash = 2654435761u * side;
  cudaMalloc(p, hash % 1024);
  cudaMemset(*p, hash, 4);
}

template <int Side> void chooses(float **p) {
  if (Side < 1000)
    cudaMalloc(p, Side * Side);
}
template void chooses<side>(float **);

const size_t arena{1u * GIB * 4}; // SAFE: arena{static_cast<size_t>(1u) * GIB * 4}
void reserve(float **p) {
  static const size_t most = side * side; // SAFE: most = static_cast<size_t>(side) * side
  cudaMalloc(p, arena + most);
}
