// RUN: %check-rule %s thrust-element-access-in-loop

#include <thrust/device_vector.h>

struct Row {
  thrust::device_vector<int> cells;
  void set(int at, int value) { cells[at] = value; }
  int first(int) const { return cells[0]; }
};

void fill(Row &row, int count) {
  for (int i = 0; i < count; ++i)
    row.set(i, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this loop reaches 'cells' one element at a time
  for (int i = 0; i < count; ++i)
    row.first(i);
  row.set(0, 1);
}
