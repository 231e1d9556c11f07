"""Single files that repeat one construct, to show how cost grows with size."""

from collections.abc import Callable

KERNEL = "__global__ void fill(float *p) { p[threadIdx.x] = 1; }"


def vector_kernel(count: int) -> list[str]:
    """Every launch is a finding, and all of them share one fix."""
    return ["#include <thrust/device_vector.h>",
            "using Vector = thrust::device_vector<int>;",
            "static __global__ void fill(Vector v) { v[0] = v.size(); }",
            *(f"void run{each}(Vector &v) {{ fill<<<1, 1>>>(v); }}"
              for each in range(count))]


def leaks(count: int) -> list[str]:
    """Each early return loses all the allocations before it."""
    return ["int run(int *failed) {",
            *(f"float *p{each}; cudaMalloc(&p{each}, 128);\n"
              f"if (failed[{each}]) return 1;" for each in range(count)),
            *(f"cudaFree(p{each});" for each in range(count)),
            "return 0; }"]


def switch(count: int) -> list[str]:
    return [KERNEL, "void run(int mode) { float *p; cudaMalloc(&p, 128);",
            "switch (mode) {",
            *(f"case {each}: fill<<<1, 32>>>(p); break;"
              for each in range(count)),
            "} cudaFree(p); }"]


def symbols(count: int) -> list[str]:
    """Each fix declares a variable of its own in one function."""
    return ["__device__ int flag;", "int run() { int sum = 0;",
            *["sum += flag;"] * count, "return sum; }"]


SHAPES: dict[str, Callable[[int], list[str]]] = {
    "Launches that pass a vector": vector_kernel,
    "Allocations with an early return": leaks,
    "Cases with a launch": switch,
    "Host reads of a device variable": symbols,
}
