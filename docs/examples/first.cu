// Three common mistakes with Thrust containers. Once fixed, this prints
//
//   cells: 55
//   prices: 60
//   row 0: 5
//   row 1: 10

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>

// The kernel gets a copy of the vector, so its writes are lost.
static __global__ void add_index(thrust::device_vector<int> cells) {
  size_t i = threadIdx.x;
  if (i < cells.size())
    cells[i] += i;
}

static void number_cells() {
  thrust::device_vector<int> cells(10, 1);
  add_index<<<1, 32>>>(cells);
  std::printf("cells: %d\n", thrust::reduce(cells.begin(), cells.end()));
}

// The copy reads the vector object, not the elements that it points to.
static void upload_prices() {
  thrust::host_vector<int> prices(3, 20);
  thrust::device_vector<int> on_gpu(prices.size());
  cudaMemcpy(thrust::raw_pointer_cast(on_gpu.data()), &prices, sizeof(prices),
             cudaMemcpyHostToDevice);
  std::printf("prices: %d\n", thrust::reduce(on_gpu.begin(), on_gpu.end()));
}

// A device_vector is a host object, so it cannot be an element of another.
static void sum_rows() {
  thrust::device_vector<thrust::device_vector<int>> rows(2);
  for (int r = 0; r < 2; ++r) {
    rows[r].resize(r + 1, 5);
    int sum = thrust::reduce(rows[r].begin(), rows[r].end());
    std::printf("row %d: %d\n", r, sum);
  }
}

int main() {
  number_cells();
  upload_prices();
  sum_rows();
}
