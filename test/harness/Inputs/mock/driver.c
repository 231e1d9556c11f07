// Stands in for libcuda.so.1, as far as the harness asks it about the GPU.

#include <stdio.h>
#include <stdlib.h>

int cuInit(unsigned flags) { return getenv("MOCK_NO_GPU") ? 100 : 0; }

int cuDeviceGet(int *device, int ordinal) { return *device = 0; }

int cuDeviceGetName(char *name, int size, int device) {
  snprintf(name, size, "Mock GPU");
  return 0;
}

int cuDeviceGetAttribute(int *value, int which, int device) {
  *value = which == 75 ? 8 : which == 76 ? 6 : getenv("MOCK_PAGEABLE") != NULL;
  return 0;
}
