// RUN: %check-rule %s cuda-host-access-to-device-memory --any-fixes

#include <vector>

// A loop that moves a pointer or an iterator loses nothing that was known.
void afterRange(const std::vector<int> &values) {
  int *device, sum = 0;
  cudaMalloc(&device, sizeof(int));
  for (int each : values)
    sum += each;
  *device = sum;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'device' points to device memory
}

void filledInRange(int count) {
  std::vector<int *> shards(count);
  for (int *&shard : shards)
    cudaMalloc(&shard, sizeof(int));
  shards[0][0] = 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'shards[0]' points to device memory
}
