// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <vector>

__global__ void number(thrust::device_vector<int> *rows) {
  auto &row = rows[threadIdx.x];
  for (size_t i = 0; i < row.size(); ++i)
    row[i] = 10 * threadIdx.x + i;
}

__global__ void lengths(std::vector<thrust::device_vector<float>> rows,
                        int *out) {
  for (size_t i = 0; i < rows.size(); ++i)
    *out = *out * 10 + rows[i].size();
}

int main() {
  thrust::device_vector<int> rows[3];
  for (int i = 0; i < 3; ++i)
    rows[i].resize(i + 1);
  number<<<1, 3>>>(rows);
  std::printf("%d %d\n", int(rows[1][1]), int(rows[2][2]));
  // CHECK: 11 22

  std::vector<thrust::device_vector<float>> ragged(2);
  ragged[0].resize(4);
  ragged[1].resize(7);
  thrust::device_vector<int> digits(1);
  lengths<<<1, 1>>>(ragged, thrust::raw_pointer_cast(digits.data()));
  std::printf("%d\n", int(digits[0]));
  // CHECK-NEXT: 47
}
