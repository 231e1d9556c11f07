// RUN: %verdicts %s --checks=-*,cuda-size-overflow --config="{CheckOptions: {cuda-tidy.UnboundedSizes: true}}"
// RUN: %status 0 cuda-tidy %s --checks=-*,cuda-size-overflow --

struct Buffer {
  explicit Buffer(size_t count) { cudaMalloc(&data, count * sizeof(float)); }
  float *data;
};

void *take(size_t bytes);
template <typename T> T *pooled(size_t count) { return static_cast<T *>(take(count * sizeof(T))); }

void grows(float **p, int rows, int columns, int depth) {
  cudaMalloc(p, rows * columns * depth * sizeof(float)); // SAFE: static_cast<size_t>(rows) * columns * depth
  Buffer cells(rows * columns); // FOUND: computed in 'int'
  pooled<float>(rows * depth); // SAFE: pooled<float>(static_cast<size_t>(rows) * depth)
  int bytes = rows * sizeof(float); // SAFE: size_t bytes = rows
  cudaMalloc(p, bytes);
}

static void small(float **p, int rows, int columns) { cudaMalloc(p, rows * columns); }

void fits(float **p, int rows, int columns) {
  cudaMalloc(p, sizeof(float) * rows * columns);
  cudaMalloc(p, 3 * rows * sizeof(float));
  int bytes = 100 * sizeof(float);
  cudaMalloc(p, bytes);
  small(p, 10, 10);
}
