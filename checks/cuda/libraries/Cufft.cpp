// cuFFT's plans and transforms.

#include "checks/cuda/libraries/Rows.h"

namespace clang::cudatidy {

std::vector<ApiFunction> cufftRows() {
  using enum Effect;
  using enum Role;
  auto Plan = [](const char *Name, SmallVector<Role, 8> Roles) {
    return makerRow(Name, CreateDeviceContext, std::move(Roles),
                    "cufftDestroy");
  };
  std::vector<ApiFunction> Rows = {
      Plan("cufftPlan1d", {Handle, Points, Other, Count}),
      Plan("cufftPlan2d", {Handle, Points, Points}),
      Plan("cufftPlan3d", {Handle, Points, Points, Points}),
      Plan("cufftPlanMany", {Handle}),
      Plan("cufftCreate", {Handle}),
      {"cufftDestroy", Destroy, {Context}},
      {"cufftSetStream", BindStream, {Context, Stream}},
  };
  for (const char *Types : {"C2C", "R2C", "C2R", "Z2Z", "D2Z", "Z2D"})
    Rows.push_back({std::string("cufftExec") + Types,
                    Compute,
                    {Context, Source, Destination}});
  return Rows;
}

} // namespace clang::cudatidy
