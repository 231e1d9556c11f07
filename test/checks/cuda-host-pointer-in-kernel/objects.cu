// RUN: %verdicts %s --checks=-*,cuda-host-pointer-in-kernel
// Objects whose makers are not in sight.

#include <new>
#include <vector>

struct Box {
  float side;
};
__global__ void by_value(Box box, float *v) { *v = box.side; }
__global__ void by_reference(const Box &box, float *v) { *v = box.side; }
__global__ void indexes(const float *table, float *v) { *v = table[threadIdx.x]; }
__global__ void ignores(const float *table, float *v) {}

void local(float *v) {
  Box box{1};
  by_reference<<<1, 1>>>(box, v); // FOUND: a reference passes the object's address
}
void given(const Box &box, float *v) {
  by_value<<<1, 1>>>(box, v);
  by_reference<<<1, 1>>>(box, v); // FOUND: 'box' is in host memory
}
void behind_pointer(const Box *box, float *v) { by_reference<<<1, 1>>>(*box, v); }

static void start(const float *table, float *v) {
  indexes<<<1, 4>>>(table, v); // FOUND: an object of 'Solver'
}

struct Solver {
  std::vector<int> steps;
  float weights[4];
  float *on_device;
  void run(float *v) {
    indexes<<<1, 4>>>(weights, v); // FOUND: an object of 'Solver'
    indexes<<<1, 4>>>(on_device, v);
    ignores<<<1, 4>>>(weights, v);
    start(weights + 1, v);
  }
};
void from_outside(Solver *solver, float *v) {
  indexes<<<1, 4>>>(solver->weights, solver->on_device); // FOUND: host memory
}
void only_an_address(Solver *solver, float *v) { indexes<<<1, 4>>>(solver->weights, v); }

struct Managed {
  void *operator new(size_t bytes);
};
#define RUNS(Name)                                                             \
  ~Name();                                                                     \
  float weights[4];                                                            \
  void run(float *v) { indexes<<<1, 4>>>(weights, v); }
struct Derived : Managed { RUNS(Derived) };
struct Part { RUNS(Part) };
struct Whole : Managed { Part parts[2]; };
struct Placed { RUNS(Placed) };
struct Allocated { RUNS(Allocated) };
struct Carved { RUNS(Carved) };

void make(void *pool, Allocated **allocated, Carved **carved) {
  new (pool) Placed;
  cudaMallocManaged(allocated, sizeof(Allocated));
  *carved = static_cast<Carved *>(pool);
}

struct Particle {
  float x;
};
__global__ void move(Particle *all) { all[threadIdx.x].x += 1; }
float perhaps_managed(Particle *all) {
  move<<<1, 4>>>(all);
  cudaDeviceSynchronize();
  return all[0].x;
}

void registered_elsewhere(Solver &solver, float *v) {
  float *mapped;
  cudaHostGetDevicePointer(&mapped, solver.weights, 0);
  indexes<<<1, 4>>>(mapped, v);
}
