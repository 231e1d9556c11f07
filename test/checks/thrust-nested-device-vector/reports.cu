// RUN: %check-rule %s thrust-nested-device-vector --any-fixes

#include <string>
#include <thrust/device_vector.h>
#include <thrust/pair.h>
#include <vector>

template <class T> using Device = thrust::device_vector<T>;
#define MATRIX(T) thrust::device_vector<thrust::device_vector<T>>

struct Edges {
  Device<int> targets;
};
struct Node : Edges {};

template <class T> struct Box {
  thrust::device_vector<T> items;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: each element of this thrust::device_vector is a std::vector, which works only on the host, so the elements cannot be created or used on the GPU [thrust-nested-device-vector]
};

void spellings() {
  Device<Device<float>> rows(3);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: each element of this thrust::device_vector is a thrust::device_vector, which works only on the host, so the elements cannot be created or used on the GPU [thrust-nested-device-vector]
  rows[0].resize(4);
  rows[0][1] = 2;
  MATRIX(short) matrix;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: each element of this thrust::device_vector is a thrust::device_vector, which works only on the host, so the elements cannot be created or used on the GPU [thrust-nested-device-vector]
  Device<std::string> names;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: each element of this thrust::device_vector is a std::string, which works only on the host, so the elements cannot be created or used on the GPU [thrust-nested-device-vector]
  Device<Node> nodes;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: each element of this thrust::device_vector holds a thrust::device_vector, which works only on the host, so the elements cannot be created or used on the GPU [thrust-nested-device-vector]
  Device<thrust::pair<int, std::vector<int>>> pairs;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: each element of this thrust::device_vector holds a std::vector, which works only on the host, so the elements cannot be created or used on the GPU [thrust-nested-device-vector]
  Box<int> plain;
  Box<std::vector<char>> nested;
}
