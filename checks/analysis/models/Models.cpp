#include "checks/analysis/models/Models.h"

namespace clang::cudatidy {

std::vector<std::unique_ptr<Model>> makeModels(Machine &Mem, Evaluator &Code) {
  std::vector<std::unique_ptr<Model>> All;
  // The last one takes whatever the others leave.
  for (const auto Make :
       {makeLaunchModel, makeRowModel, makeAlgorithmModel, makeCubModel,
        makeVectorModel, makeHandleModel, makeViewModel, makeTensorModel,
        makeTensorOptionsModel, makeUtilityModel, makeForeignModel})
    All.push_back(Make(Mem, Code));
  return All;
}

} // namespace clang::cudatidy
