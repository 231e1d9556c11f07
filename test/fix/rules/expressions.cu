// RUN: %verdicts %s
// An expression is repeated or moved only if that changes nothing.

#include <thrust/device_vector.h>
#include <thrust/transform.h>
#include <utility>

static __global__ void mark(thrust::device_vector<int> v) { if (threadIdx.x < v.size()) v[threadIdx.x] = 1; }
static __global__ void paint(thrust::device_vector<int> v) { v[threadIdx.x] = 2; }
static __global__ void rotate(thrust::device_vector<int> in, int *out) { out[threadIdx.x] = in[threadIdx.x ^ 1]; }
static bool flip() { static bool b; return b = !b; }
static bool odd(int n) { return n % 2; }

void launches(int n) {
  thrust::device_vector<int> a(32), b(32);
  mark<<<1, 32>>>(flip() ? a : b); // DECLINED: side effect
  paint<<<1, 32>>>(odd(n) ? a : b); // SAFE: (odd(n) ? a : b).data()
  rotate<<<1, 32>>>(a, a.data().get()); // UNSAFE: const int *in
}

struct Node { int id, next; };
static int claim(thrust::device_vector<Node> &v) { Node n = v[0]; ++n.next; v[0] = n; return n.next; }
static int square(int n) { return n * n; }

void write_back(thrust::device_vector<Node> &v, int i, int &tail) {
  v[i].id = i++; // DECLINED: written back
  v[tail].next = std::exchange(tail, 1); // DECLINED: written back
  v[0].id = claim(v); // DECLINED: written back
  v[i].next = square(i); // SAFE: .next = square(i); v[i] =
}
