// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

int main() {
  thrust::device_vector<int> squares(10);
  for (int i = 0; i < 10; ++i)
    squares[i] = i * i;
  for (auto square : squares)
    square += 1;
  int on_host = 0;
  for (int square : squares)
    on_host += square;
  std::printf("%d %d\n", on_host,
              thrust::reduce(squares.begin(), squares.end()));
}

// CHECK: 295 295
