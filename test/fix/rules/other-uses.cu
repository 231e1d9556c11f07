// RUN: %verdicts %s
// A fix is safe only if it suits every caller and every configuration.

void chosen_by_if() {
  int *p;
#ifdef PINNED
  cudaMallocHost(&p, 4);
#else
  cudaMalloc(&p, 4);
#endif
  cudaFreeHost(p); // UNSAFE: cudaFree(p);
}

void changed_by_if() {
  int *q;
  cudaMalloc(&q, 4);
#ifdef PINNED
  cudaFree(q);
  cudaMallocHost(&q, 4);
#endif
  cudaFreeHost(q); // UNSAFE: #endif cudaFree(q);
}

#ifdef PINNED
#define ALLOCATE cudaMallocHost
#else
#define ALLOCATE cudaMalloc
#endif
void chosen_by_macro() {
  int *r;
  ALLOCATE(&r, 4);
  cudaFreeHost(r); // UNSAFE: cudaFree(r);
}

void within_one_arm(int n) {
#ifndef PINNED
  int *s;
  cudaMalloc(&s, 4);
  cudaFreeHost(s); // SAFE: cudaFree(s);
#endif
}

void unrelated_if(int n) {
  int *t;
  cudaMalloc(&t, n);
#ifdef TRACE
  printf("%d", n);
#endif
  cudaFreeHost(t); // SAFE: cudaFree(t);
}

static void own(int *a) { cudaFree(a); } // SAFE: cudaFreeHost(a);
void exported(int *b) { cudaFree(b); } // UNSAFE: cudaFreeHost(b);
static void taken(int *c) { cudaFree(c); } // UNSAFE: cudaFreeHost(c);
static void hidden(int *d) { cudaFree(d); } // UNSAFE: cudaFreeHost(d);
void (*callback)(int *) = taken;

void callers() {
  int *p[4];
  cudaMallocHost(&p[0], 4), cudaMallocHost(&p[1], 4);
  cudaMallocHost(&p[2], 4), cudaMallocHost(&p[3], 4);
  own(p[0]), exported(p[1]), taken(p[2]), hidden(p[3]);
}

#ifdef MORE
void more(int *on_device) { hidden(on_device); }
#endif
