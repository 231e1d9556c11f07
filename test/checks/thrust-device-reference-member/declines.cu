// RUN: %check-rule %s thrust-device-reference-member

#include <thrust/device_vector.h>

struct Cell {
  int mass;
};

#define MASS(v, i) v[i].mass

int declines(thrust::device_vector<Cell> &cells, int i) {
  cells[i++].mass = 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cells[i++]' is a
  // CHECK-MESSAGES: note: no fix: the changed element cannot be written back here
  int &mass = cells[0].mass;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cells[0]' is a
  // CHECK-MESSAGES: note: no fix: this needs the element itself
  return mass + MASS(cells, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the object in this macro is a
}
