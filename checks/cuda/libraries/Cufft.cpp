// cuFFT's transforms. A plan is a number, so its stream and extent are unknown.

#include "checks/cuda/libraries/Rows.h"

namespace clang::cudatidy {

std::vector<ApiFunction> cufftRows() {
  using enum Role;
  std::vector<ApiFunction> Rows;
  for (const char *Types : {"C2C", "R2C", "C2R", "Z2Z", "D2Z", "Z2D"})
    Rows.push_back({std::string("cufftExec") + Types,
                    Effect::Compute,
                    {Other, Source, Destination}});
  return Rows;
}

} // namespace clang::cudatidy
