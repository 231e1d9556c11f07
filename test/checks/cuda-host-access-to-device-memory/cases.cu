// RUN: %check-rule %s cuda-host-access-to-device-memory

#include <algorithm>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <memory>
#include <thrust/device_vector.h>
#include <vector>

struct Point {
  float x, y;
};

void through_vector(int n) {
  thrust::device_vector<int> v(n);
  int *raw = thrust::raw_pointer_cast(v.data());
  std::printf("%d\n", raw[1]);
  // CHECK-MESSAGES: :[[@LINE-1]]:23: warning: 'raw' points to device memory, which the host cannot read: the program will crash here
  // CHECK-FIXES: std::printf("%d\n", static_cast<int>(v[1]));
  std::cout << *raw;
  // CHECK-MESSAGES: :[[@LINE-1]]:16: warning: 'raw' points to device memory, which the host cannot read: the program will crash here
  // CHECK-FIXES: std::cout << static_cast<int>(*thrust::device_pointer_cast(raw));
}

void plain(int n) {
  float *d;
  cudaMalloc(&d, n * sizeof(float));
  d[0] = 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'd' points to device memory, which the host cannot write: the program will crash here
  // CHECK-FIXES: thrust::device_pointer_cast(d)[0] = 1;
  float sum = d[1] + 2;
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning: 'd' points to device memory, which the host cannot read: the program will crash here
  // CHECK-FIXES: float sum = thrust::device_pointer_cast(d)[1] + 2;
  float host[4];
  std::memcpy(host, d, sizeof(host));
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning: 'd' points to device memory, which the host cannot read: the program will crash here
  // CHECK-FIXES: cudaMemcpy(host, d, sizeof(host), cudaMemcpyDefault);
  std::vector<float> copy(d, d + n);
  // CHECK-MESSAGES: :[[@LINE-1]]:27: warning: 'd' points to device memory, which the host cannot read: the program will crash here
  cudaFree(d);
}

void members(thrust::device_ptr<Point> fancy) {
  Point *points;
  cudaMalloc(&points, 2 * sizeof(Point));
  float x = points[1].x;
  // CHECK-MESSAGES: :[[@LINE-1]]:13: warning: 'points' points to device memory, which the host cannot read: the program will crash here
  // CHECK-FIXES: float x = static_cast<Point>(thrust::device_pointer_cast(points)[1]).x;
  points->y = x;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'points' points to device memory, which the host cannot write: the program will crash here
  x = fancy->x;
  // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: 'fancy' is in device memory, which the host cannot read: the program will crash here
  cudaFree(points);
}

static float *make(int n) {
  float *p = nullptr;
  if (cudaMalloc(&p, n * sizeof(float)) != cudaSuccess)
    return nullptr;
  return p;
}

static float first(const float *values) { return values[0]; }

float one_wrong_caller() {
  float host[2] = {};
  float *d = make(2);
  float sum = first(host);
  sum += first(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: 'values' points to device memory, which the host cannot read: the program will crash here
  cudaFree(d);
  return sum;
}

class Buffer {
public:
  explicit Buffer(int n) { cudaMalloc(&data_, n * sizeof(int)); }
  ~Buffer() { cudaFree(data_); }
  int *get() const { return data_; }
  void clear() { data_[0] = 0; }
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'data_' points to device memory, which the host cannot write: the program will crash here
  // CHECK-FIXES: void clear() { thrust::device_pointer_cast(data_)[0] = 0; }

private:
  int *data_;
};

int through_getter(const Buffer &buffer) { return buffer.get()[2]; }
// CHECK-MESSAGES: :[[@LINE-1]]:51: warning: 'buffer.get()' points to device memory, which the host cannot read: the program will crash here
// CHECK-FIXES: int through_getter(const Buffer &buffer) { return static_cast<int>(thrust::device_pointer_cast(buffer.get())[2]); }

int through_smart_pointer() {
  std::unique_ptr<float, cudaError_t (*)(void *)> owner(make(4), cudaFree);
  auto peek = [&] { return owner.get()[3]; };
  // CHECK-MESSAGES: :[[@LINE-1]]:28: warning: 'owner.get()' points to device memory, which the host cannot read: the program will crash here
  // CHECK-FIXES: auto peek = [&] { return static_cast<float>(thrust::device_pointer_cast(owner.get())[3]); };
  return peek();
}

static double *table;
void prepare() { cudaMalloc(&table, 64); }
double lookup(int i) { return table[i]; }
// CHECK-MESSAGES: :[[@LINE-1]]:31: warning: 'table' points to device memory, which the host cannot read: the program will crash here
// CHECK-FIXES: double lookup(int i) { return static_cast<double>(thrust::device_pointer_cast(table)[i]); }

void array_of_buffers(int n) {
  int *rows[4];
  for (int i = 0; i < 4; ++i)
    cudaMalloc(&rows[i], n * sizeof(int));
  rows[2][0] = 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'rows[2]' points to device memory, which the host cannot write: the program will crash here
  // CHECK-FIXES: thrust::device_pointer_cast(rows[2])[0] = 1;
}

void through_the_library(thrust::device_vector<char> &text, std::vector<int> &order) {
  char *raw = text.data().get();
  std::printf("%s", raw);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'raw' points to device memory
  std::for_each(order.begin(), order.end(), [&](int i) { raw[i] = 0; });
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'raw' points to device memory
  std::printf("%p", raw);
}

char smallest(thrust::device_vector<char> &text) {
  char *raw = text.data().get();
  return *thrust::minmax_element(thrust::device, raw, raw + 4).first;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'thrust::minmax_element
}

// What follows is right.

void managed_and_pinned() {
  int *a, *b;
  cudaMallocManaged(&a, 4);
  cudaMallocHost(&b, 4);
  *a = *b = 1;
  cudaFree(a);
  cudaFreeHost(b);
}

void either_side(bool on_gpu) {
  int *p;
  if (on_gpu)
    cudaMalloc(&p, 4);
  else
    p = new int;
  if (!on_gpu)
    *p = 1;
}

bool is_on_device();
static void set(int *p, bool on_device) {
  if (on_device)
    cudaMemset(p, 0, 4);
  else
    *p = 0;
}

void told_which_side() {
  int *d;
  cudaMalloc(&d, 4);
  set(d, true);
  set(d, is_on_device());
  cudaFree(d);
}

void addresses_only(Point *host) {
  Point *d;
  cudaMalloc(&d, 4 * sizeof(Point));
  cudaMemcpy(&d[1].y, &host->y, sizeof(d->y), cudaMemcpyHostToDevice);
  Point &second = d[1];
  cudaMemset(&second, 0, sizeof(*d));
  cudaFree(d);
  d = host;
  d->x = 1;
}

struct Matrix {
  float *cells;
  float corner() const { return cells[0]; }
};

float same_type_on_both_sides() {
  Matrix host{new float[4]}, device;
  cudaMalloc(&device.cells, 16);
  cudaFree(device.cells);
  return host.corner();
}

void replaced_out_of_sight(void (*swap_in)(int **)) {
  int *p;
  cudaMalloc(&p, 4);
  swap_in(&p);
  *p = 1;
}

int proxies(thrust::device_vector<int> &v) {
  thrust::device_ptr<int> p = v.data();
  p[1] = *v.begin();
  return v[0] + *p;
}
