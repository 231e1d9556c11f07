// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <vector>

__global__ void negateOdd(std::vector<std::vector<int>> rows) {
  for (auto &row : rows)
    for (int &cell : row)
      if (cell % 2)
        cell = -cell;
      else
        cell += rows.back().size() + rows.at(0).front();
}

__global__ void measure(thrust::device_vector<int> *rows) {
  rows[threadIdx.x][0] = rows[threadIdx.x].size();
}

int main() {
  std::vector<std::vector<int>> table{{1, 2}, {3, 4, 6}};
  negateOdd<<<1, 1>>>(table);
  std::printf("%d %d %d\n", table[0][1], table[1][0], table[1][2]);
  // CHECK: 4 -3 8

  int count = 3;
  auto *rows = new thrust::device_vector<int>[count];
  for (int i = 0; i < count; ++i)
    rows[i].resize(i + 5);
  measure<<<1, count>>>(rows);
  std::printf("%d %d\n", int(rows[0][0]), int(rows[2][0]));
  // CHECK-NEXT: 5 7
  delete[] rows;
}
