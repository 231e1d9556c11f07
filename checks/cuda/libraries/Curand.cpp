// cuRAND's generators that the host calls.

#include "checks/cuda/libraries/Rows.h"

namespace clang::cudatidy {

std::vector<ApiFunction> curandRows() {
  using enum Effect;
  using enum Role;
  std::vector<ApiFunction> Rows = {
      makerRow("curandCreateGenerator", CreateDeviceContext, {Handle},
               "curandDestroyGenerator"),
      makerRow("curandCreateGeneratorHost", CreateHostContext, {Handle},
               "curandDestroyGenerator"),
      {"curandDestroyGenerator", Destroy, {Context}},
      {"curandSetStream", BindStream, {Context, Stream}},
      {"curandSetPseudoRandomGeneratorSeed", Inert, {Context}},
      {"curandSetGeneratorOffset", Inert, {Context}},
      {"curandSetGeneratorOrdering", Inert, {Context}},
      {"curandSetQuasiRandomGeneratorDimensions", Inert, {Context}},
  };
  for (const char *Kind :
       {"", "LongLong", "Uniform", "UniformDouble", "Normal", "NormalDouble",
        "LogNormal", "LogNormalDouble", "Poisson"})
    Rows.push_back({std::string("curandGenerate") + Kind,
                    Compute,
                    {Context, Generated, Count}});
  return Rows;
}

} // namespace clang::cudatidy
