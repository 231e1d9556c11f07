#include <buffer.h>
void upload(int *device, Buffer &values) {
  cudaMemcpy(device, &values, 4, cudaMemcpyHostToDevice);
}
