// RUN: %check-rule %s thrust-nested-device-vector

#include <thrust/device_vector.h>
#include <thrust/reduce.h>
// CHECK-FIXES: #include <vector>

typedef thrust::device_vector<int> Row;
typedef thrust::device_vector<Row> Table;
// CHECK-MESSAGES: :[[@LINE-1]]:9: warning: each element of this thrust::device_vector
// CHECK-FIXES: typedef std::vector<Row> Table;

int iterators() {
  Table rows(2);
  thrust::device_vector<Row>::iterator row = rows.begin();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: each element of this thrust::device_vector
  // CHECK-FIXES: std::vector<Row>::iterator row = rows.begin();
  return thrust::reduce((*row).begin(), (*row).end());
}

void proxy_stays_a_reference() {
  Table rows(2);
  auto first = rows[0];
  // CHECK-FIXES: auto &first = rows[0];
  first = Row(3);
}

template <class T> struct Matrix {
  thrust::device_vector<thrust::device_vector<T>> rows;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: each element of this thrust::device_vector
  // CHECK-FIXES: std::vector<thrust::device_vector<T>> rows;
};
Matrix<double> *matrix = new Matrix<double>;

void host_rows_move_to_the_device(std::vector<std::vector<long>> &host) {
  thrust::device_vector<std::vector<long>> rows = host;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: each element of this thrust::device_vector
  // CHECK-FIXES: std::vector<thrust::device_vector<long>> rows(host.begin(), host.end());
}

void rows_that_the_host_reads_stay() {
  thrust::device_vector<std::vector<char>> lines(2);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: each element of this thrust::device_vector
  // CHECK-FIXES: std::vector<std::vector<char>> lines(2);
  std::vector<char> line = lines[0];
}
