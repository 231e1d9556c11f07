// RUN: %check-rule %s thrust-static-device-vector

#include <map>
#include <memory>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

using Ints = thrust::device_vector<int>;

Ints table;
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'table' is destroyed after main returns
Ints buffers[2];
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'buffers' is destroyed
std::map<int, Ints> cache;
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cache' is destroyed
std::unique_ptr<Ints> lazy;
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'lazy' is destroyed

struct Pool {
  Ints scratch;
  static Ints shared;
  static Pool &instance() {
    static Pool pool;
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'pool' is destroyed
    // CHECK-MESSAGES: note: 'scratch' holds the device memory
    return pool;
  }
};
Ints Pool::shared;
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'shared' is destroyed

extern Ints elsewhere;
thrust::host_vector<int> on_host;
Ints *never_freed = new Ints;
Ints &never_destroyed = *new Ints;
Ints released;
std::unique_ptr<Ints> owner;

void shut_down() {
  released.clear();
  released.shrink_to_fit();
  owner.reset();
}
