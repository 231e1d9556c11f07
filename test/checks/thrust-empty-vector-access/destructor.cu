// RUN: %verdicts %s
// Other members run between a constructor and the destructor.

#include <cstdio>
#include <vector>

struct Spring {
  Spring(int atoms) : atoms(atoms) {}
  void start();
  ~Spring() {
    for (int i = 0; i < atoms; ++i)
      std::printf("%f\n", stiffness[i]);
  }
  int atoms;
  std::vector<double> stiffness;
};

double unstarted() {
  std::vector<double> stiffness;
  return stiffness[0]; // FOUND: is empty
}
