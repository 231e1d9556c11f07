// RUN: %check-rule %s thrust-nested-device-vector

#include <thrust/device_vector.h>
#include <thrust/reverse.h>
#include <vector>

struct Item {
  float weight;
  std::vector<int> tags;
};
__global__ void weigh(Item *items) { items->weight = 1; }

void kernel_needs_the_structs() {
  thrust::device_vector<Item> items(2);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: each element of this thrust::device_vector
  // CHECK-MESSAGES: note: no fix: this needs the elements on the device
  weigh<<<1, 1>>>(thrust::raw_pointer_cast(items.data()));
}

void algorithm_on_rows() {
  thrust::device_vector<thrust::device_vector<int>> rows(2);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: each element of this thrust::device_vector
  // CHECK-MESSAGES: note: no fix: thrust::reverse works on whole rows on the device here
  thrust::reverse(rows.begin(), rows.end());
}
