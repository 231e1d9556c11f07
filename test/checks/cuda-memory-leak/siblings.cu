// RUN: %verdicts %s --checks=-*,cuda-memory-leak
// The uses of a pointer decide where its paths cannot be followed.

#include <utility>

__global__ void add(float *to, const float *from) { to[threadIdx.x] += from[threadIdx.x]; }
void step(float *to, const float *from) {
  const float *second = from + 32;
  add<<<1, 32>>>(to, second);
}
template <class Step, class... Arguments> void time(Step what, Arguments &&...arguments) {
  what(std::forward<Arguments>(arguments)...);
}

void throughPointer() {
  float *in, *out;
  cudaMalloc(&in, 256); // UNSAFE: cudaFree(in); cudaFree(out);
  cudaMalloc(&out, 256);
  time(step, out, in);
  cudaFree(out);
}

void beforeReset() {
  float *in, *out;
  cudaMalloc(&in, 256); // UNSAFE: cudaFree(in); cudaFree(out);
  cudaMalloc(&out, 256);
  cudaFree(out);
  cudaDeviceReset();
}

class Solver {
public:
  void start() {
    cudaMalloc(&values, 256);
    cudaMalloc(&scratch, 256); // FOUND: is never freed
  }
  void run() { step(values, scratch); }
  void stop() { cudaFree(values); }

private:
  float *values, *scratch;
};

float *input, *output;
int main() {
  cudaMalloc(&input, 256); // UNSAFE: cudaFree(input); cudaFree(output);
  cudaMalloc(&output, 256);
  step(output, input);
  cudaFree(output);
}

// What follows is right.

static int *kept;
void adopt(int *owned, int *) { kept = owned; }
void dispose(char *owned, char *) { cudaFree(owned); }
void elsewhere(long *, long *);

void handsOver() {
  int *owned, *scratch;
  cudaMalloc(&owned, 256);
  cudaMalloc(&scratch, 256);
  time(adopt, owned, scratch);
  cudaFree(scratch);
}

void freedByCallee() {
  char *owned, *scratch;
  cudaMalloc(&owned, 256);
  cudaMalloc(&scratch, 256);
  time(dispose, owned, scratch);
  cudaFree(scratch);
}

void calleeNotSeen() {
  long *owned, *scratch;
  cudaMalloc(&owned, 256);
  cudaMalloc(&scratch, 256);
  time(elsewhere, owned, scratch);
  cudaFree(scratch);
}

float *returned() {
  float *result, *scratch;
  cudaMalloc(&result, 256);
  cudaMalloc(&scratch, 256);
  time(step, result, scratch);
  cudaFree(scratch);
  return result;
}

void freedFromList() {
  float *first, *second;
  cudaMalloc(&first, 256);
  cudaMalloc(&second, 256);
  time(step, first, second);
  cudaFree(first);
  for (float *each : {second})
    cudaFree(each);
}

void leavesAllToReset() {
  float *in, *out;
  cudaMalloc(&in, 256);
  cudaMalloc(&out, 256);
  cudaDeviceReset();
}

__global__ void attach(float **table, float *cells, const float *) { *table = cells; }

void keptByKernel(float **table) {
  float *cells, *scratch;
  cudaMalloc(&cells, 256);
  cudaMalloc(&scratch, 256);
  attach<<<1, 1>>>(table, cells, scratch);
  cudaFree(scratch);
}
