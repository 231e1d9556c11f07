// RUN: %check-rule %s thrust-nested-device-vector

#include <array>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <type_traits>
#include <vector>

using Row = thrust::device_vector<float>;

struct Refers {
  Row *owner;
  float *values;
};

void fine() {
  std::vector<Row> on_host;
  thrust::host_vector<Row> also_on_host;
  thrust::device_vector<float *> pointers;
  thrust::device_vector<thrust::device_ptr<float>> device_pointers;
  thrust::device_vector<Row::iterator> iterators;
  thrust::device_vector<std::array<int, 3>> arrays;
  thrust::device_vector<Refers> views;
}

static_assert(!std::is_same<thrust::device_vector<Row>, Row>::value);
