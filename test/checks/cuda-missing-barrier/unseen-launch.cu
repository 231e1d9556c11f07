// RUN: %verdicts %s --checks=-*,cuda-missing-barrier,cuda-data-race

// Right for blocks of four rows, and nothing says that there are more.
__global__ void ring(const float *in, float *out) {
  __shared__ float rows[16][32];
  rows[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  rows[threadIdx.y + 4][threadIdx.x] = 0;
  out[threadIdx.y * 32 + threadIdx.x] = rows[threadIdx.y][threadIdx.x];
}

struct Pair {
  double weight, first, second, share;
};

// Of the other threads' records, it uses only what none of them writes.
__global__ void shares(Pair *pairs, int n) {
  double sum = 0;
  for (int k = 0; k < n; ++k) {
    const Pair other = pairs[k];
    sum += other.weight;
  }
  pairs[threadIdx.x].share = pairs[threadIdx.x].weight / sum;
}

__global__ void transposed(float *v) {
  __shared__ float tile[16][16];
  tile[threadIdx.y][threadIdx.x] = v[threadIdx.y * 16 + threadIdx.x];
  v[threadIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; // FOUND: no barrier
}
