// RUN: %check-rule %s cuda-index-overflow --any-fixes

struct Volume {
  char *voxels;
  int width, height;
};

__global__ void large(Volume v) {
  const long long slice = int(blockIdx.x) * v.height * v.width;
  // CHECK-MESSAGES: :[[@LINE-1]]:27: warning: {{.*}} wraps around at the size that is launched
  v.voxels[slice] = 0;
}

__global__ void small(Volume v) {
  const long long slice = int(blockIdx.x) * v.height * v.width;
  v.voxels[slice] = 0;
}

int main() {
  large<<<600, 1>>>(Volume{nullptr, 2048, 2048});
  small<<<600, 1>>>(Volume{nullptr, 64, 64});
}
