// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>

__global__ void sum(thrust::device_vector<int> *rows, int *sums) {
  for (size_t i = 0; i < rows[threadIdx.x].size(); ++i)
    sums[threadIdx.x] += rows[threadIdx.x][i];
}

int main() {
  thrust::device_vector<thrust::device_vector<int>> rows;
  rows.push_back(thrust::device_vector<int>(2, 3));
  rows.push_back(thrust::device_vector<int>(5, 4));
  thrust::device_vector<int> sums(2);
  sum<<<1, 2>>>(thrust::raw_pointer_cast(rows.data()),
                thrust::raw_pointer_cast(sums.data()));
  std::printf("%d %d\n", int(sums[0]), int(sums[1]));
  // CHECK: 6 20
}
