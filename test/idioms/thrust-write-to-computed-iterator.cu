// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of thrust-write-to-computed-iterator. Model-labelled.

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

using Ints = thrust::device_vector<int>;
using Count = thrust::counting_iterator<int>;
struct Times {
  int by;
  __host__ __device__ int operator()(int i) const { return i * by; }
};
struct Row {
  __host__ __device__ int operator()(int i) const { return i / 16; }
};
struct Odd {
  __host__ __device__ bool operator()(int i) const { return i & 1; }
};

namespace StridedColumn {
void run(Ints &matrix) {
  auto column = thrust::make_permutation_iterator(matrix.begin(), thrust::make_transform_iterator(Count(0), Times{16}));
  thrust::fill_n(column, 16, 0);
}
}

namespace ComputedMapOfAScatter {
void run(Ints &from, Ints &to) {
  thrust::scatter(Count(0), Count(16), thrust::make_transform_iterator(Count(0), Times{2}), to.begin());
  thrust::scatter_if(from.begin(), from.end(), Count(0), thrust::make_transform_iterator(from.begin(), Odd()), to.begin());
}
}

namespace ComputedStencil {
void run(Ints &v) {
  thrust::replace_if(v.begin(), v.end(), Count(0), Odd(), 0);
  thrust::stable_partition(v.begin(), v.end(), Count(0), Odd());
  v.erase(thrust::remove_if(v.begin(), v.end(), Count(0), Odd()), v.end());
}
}

namespace ComputedKeysOfRows {
void run(Ints &matrix, Ints &sums) {
  auto rows = thrust::make_transform_iterator(Count(0), Row());
  thrust::reduce_by_key(rows, rows + matrix.size(), matrix.begin(), thrust::make_discard_iterator(), sums.begin());
  thrust::exclusive_scan_by_key(rows, rows + matrix.size(), thrust::make_constant_iterator(1), matrix.begin());
}
}

namespace TransformOnTheWayOut {
void run(Ints &v) { thrust::copy(Count(0), Count(16), thrust::make_transform_output_iterator(v.begin(), Times{3})); }
}

namespace ZipWithAnIndex {
struct Number {
  template <class T> __host__ __device__ void operator()(T t) const { thrust::get<1>(t) = thrust::get<0>(t); }
};
void run(Ints &v) { thrust::for_each_n(thrust::make_zip_iterator(Count(0), v.begin()), v.size(), Number()); }
}

namespace TupleOfReferences {
struct Fields {
  int *x, *y;
  __host__ __device__ thrust::tuple<int &, int &> operator()(int i) const { return thrust::tie(x[i], y[i]); }
};
void run(int *x, int *y) {
  thrust::fill_n(thrust::device, thrust::make_transform_iterator(Count(0), Fields{x, y}), 16, thrust::make_tuple(1, 2));
}
}

namespace PairOfReferences {
struct Ends {
  int *v;
  __host__ __device__ thrust::pair<int &, int &> operator()(int i) const { return thrust::pair<int &, int &>(v[i], v[31 - i]); }
};
void run(int *v) {
  thrust::fill_n(thrust::device, thrust::make_transform_iterator(Count(0), Ends{v}), 16, thrust::make_pair(1, 2));
}
}

namespace DeviceReferenceByValue {
struct Diagonal {
  thrust::device_ptr<int> matrix;
  __host__ __device__ thrust::device_reference<int> operator()(int i) const { return matrix[17 * i]; }
};
void run(Ints &m) { thrust::fill_n(thrust::device, thrust::make_transform_iterator(Count(0), Diagonal{m.data()}), 16, 1); }
}

namespace ProxyWithInheritedAssignment {
struct Sink {
  int *at;
  template <class T> __host__ __device__ const Sink &operator=(T x) const {
    *at = x;
    return *this;
  }
};
struct Cell : Sink {
  using Sink::operator=;
};
struct Locate {
  int *v;
  __host__ __device__ Cell operator()(int i) const { return {{v + 2 * i}}; }
};
void run(int *v) { thrust::fill_n(thrust::device, thrust::make_transform_iterator(Count(0), Locate{v}), 16, 1); }
}

namespace RecordOfProxies {
// The implicit assignment calls that of its member, which stores.
struct Ref {
  int *at;
  Ref(const Ref &) = default;
  __host__ __device__ Ref(int *at) : at(at) {}
  __host__ __device__ Ref &operator=(const Ref &other) {
    *at = *other.at;
    return *this;
  }
};
struct Point {
  Ref x, y;
};
struct View {
  int *x, *y;
  __host__ __device__ Point operator()(int i) const { return {x + i, y + i}; }
};
void run(View from, View to) {
  auto first = thrust::make_transform_iterator(Count(0), from);
  thrust::copy(thrust::device, first, first + 16, thrust::make_transform_iterator(Count(0), to));
}
}

namespace RowViewsUnderForEach {
struct Span {
  int *first;
};
struct RowOf {
  int *matrix;
  __host__ __device__ Span operator()(int r) const { return {matrix + 16 * r}; }
};
struct Clear {
  __host__ __device__ void operator()(Span s) const { s.first[0] = 0; }
};
void run(int *matrix) { thrust::for_each_n(thrust::device, thrust::make_transform_iterator(Count(0), RowOf{matrix}), 16, Clear()); }
}

namespace BaseOfTheView {
void run(Ints &v) {
  auto scaled = thrust::make_transform_iterator(v.begin(), Times{2});
  thrust::copy(scaled, scaled + v.size(), scaled.base());
}
}

namespace ExplicitReferenceType {
struct Member {
  int2 *points;
  __host__ __device__ auto &operator()(int i) const { return points[i].x; }
};
void run(int2 *points) { thrust::fill_n(thrust::device, thrust::transform_iterator<Member, Count, int &, int>(Count(0), Member{points}), 16, 1); }
}
