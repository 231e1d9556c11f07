// What the standard library does with the pointers and numbers that it is given.
// RUN: %status 0 cuda-tidy %s --

#include <algorithm>
#include <climits>
#include <fstream>
#include <memory>
#include <vector>

__global__ void touch(float *p) { p[threadIdx.x] = 1; }

struct Mesh {
  int blocks;
  float *d;
  void load(std::ifstream &in) {
    blocks = 0;
    in.read((char *)&blocks, sizeof blocks);
    touch<<<blocks, 32>>>(d);
  }
};

std::shared_ptr<float *> copied_out(float **out, std::vector<float *> &kept) {
  float *a[1], *b[1], *c, *d, *e;
  cudaMalloc(&a[0], 4);
  cudaMalloc(&b[0], 4);
  cudaMalloc(&c, 4);
  cudaMalloc(&d, 4);
  cudaMalloc(&e, 4);
  std::copy(a, a + 1, out);
  kept.assign(b, b + 1);
  std::fill(out + 1, out + 2, c);
  kept.resize(2, d);
  return std::make_shared<float *>(e);
}

int counted;
void count(int) { ++counted; }

void called_back(const int *values, float *d) {
  counted = 0;
  std::for_each(values, values + 2, count);
  touch<<<counted, 32>>>(d);
}

void not_found(const std::string &text, float *d) {
  const int at = text.find('x');
  int blocks = 0;
  if (at < 0)
    blocks = 4;
  touch<<<blocks, 32>>>(d);
}

void large(long n, float *d) {
  if (n > LONG_MAX / 4)
    return;
  int blocks = 0;
  if (n * 8 > 1024)
    blocks = 4;
  touch<<<blocks, 32>>>(d);
}

void other_row(float **rows, int i) {
  rows[0] = (float *)malloc(128);
  if (i != 0)
    touch<<<1, 32>>>(rows[i]);
}
