// RUN: %check-rule %s thrust-empty-vector-access

#include <vector>

// A loop need not have a second pass, nor over an empty range a first.
int sum(int count) {
  std::vector<int> one(1), none;
  int total = 0;
  for (auto at = one.begin(); at != one.end(); ++at)
    total += *at;
  for (auto at = none.begin(); at != none.end(); ++at)
    total += *at;
  for (int i = 0; i < count; ++i)
    total += one[i];
  return total + one[1];
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'one' has 1 element here, where 2 are needed
}
