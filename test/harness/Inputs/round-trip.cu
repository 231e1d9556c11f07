#include <cstdio>
#include <vector>

int main(int count, char **arguments) {
  std::vector<int> values(2, 7);
  int *device = nullptr, back[2];
  cudaMalloc((void **)&device, sizeof(back));
  cudaMemcpy(device, &values, sizeof(back), cudaMemcpyHostToDevice);
  cudaMemcpy(back, device, sizeof(back), cudaMemcpyDeviceToHost);
  cudaFree(device);
  std::printf("%s\n", back[0] == 7 && back[1] == 7 ? "sevens" : "garbage");
  for (int i = 1; i < count; ++i)
    std::printf("[%s]\n", arguments[i]);
}
