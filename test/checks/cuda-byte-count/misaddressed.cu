// RUN: %check-rule %s cuda-byte-count

// These sizes are right, and each call has one '&' too few or too many.
__device__ float *table;

void publish(float *device) { cudaMemcpyToSymbol(table, device, sizeof(device)); }
void allocate(float **out, int n) { cudaMalloc((void **)&out, n * sizeof(float)); }
