// The instances of one long kernel have a budget, which is the same at any
// depth of parsing. Only a full parse sees the errors of those past it.
// RUN: %status 1 cuda-tidy %s --stats -- > %t.fast 2> %t.stats
// RUN: FileCheck %s --implicit-check-not=warning: < %t.fast
// RUN: FileCheck %s --check-prefix=STATS < %t.stats
// RUN: %status 2 cuda-tidy %s --full-parse -- > %t.full 2> %t.errors
// RUN: diff %t.fast %t.full
// RUN: FileCheck %s --check-prefix=FULL < %t.errors
// RUN: %status 2 cuda-tidy %s -- -DEARLY 2>&1 | FileCheck %s --check-prefix=EARLY

#define FOUR(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
#define MANY(...) FOUR(FOUR(FOUR(FOUR(FOUR(__VA_ARGS__)))))

template <int N> __global__ void lengthy(int *v) {
  // STATS-DAG: kernel-instances.cu:[[@LINE-1]]:{{.*}} cut short by the limit on instances
  static_assert(N != 15, "the last");
  // FULL: the last
  MANY(v[threadIdx.x] += N * N;)
}

template <int N> __global__ void brief(int *v) {
  __shared__ int cells[N == 15 ? 16 : 32];
  cells[threadIdx.x] = __builtin_popcount(N);
  // CHECK: :[[@LINE-1]]:3: warning: thread 16 writes element 16
#ifdef EARLY
  static_assert(N != 9, "within budget");
  // EARLY: within budget
#endif
}

#define AT(N) lengthy<N><<<1, 32>>>(v); brief<N><<<1, 32>>>(v);
void run(int *v) {
  AT(0) AT(1) AT(2) AT(3) AT(4) AT(5) AT(6) AT(7) AT(8) AT(9) AT(10) AT(11) AT(12) AT(13) AT(14) AT(15)
}
