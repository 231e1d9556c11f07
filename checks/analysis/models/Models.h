// The models. Each has a file of its own, and a line in Models.cpp.

#pragma once

#include "checks/analysis/memory/state/Model.h"

namespace clang::cudatidy {

std::unique_ptr<Model> makeLaunchModel(Machine &Mem, Evaluator &Code);
std::unique_ptr<Model> makeRowModel(Machine &Mem, Evaluator &Code);
std::unique_ptr<Model> makeAlgorithmModel(Machine &Mem, Evaluator &Code);
std::unique_ptr<Model> makeCubModel(Machine &Mem, Evaluator &Code);
std::unique_ptr<Model> makeVectorModel(Machine &Mem, Evaluator &Code);
std::unique_ptr<Model> makeHandleModel(Machine &Mem, Evaluator &Code);
std::unique_ptr<Model> makeViewModel(Machine &Mem, Evaluator &Code);
std::unique_ptr<Model> makeTensorModel(Machine &Mem, Evaluator &Code);
std::unique_ptr<Model> makeTensorOptionsModel(Machine &Mem, Evaluator &Code);
std::unique_ptr<Model> makeUtilityModel(Machine &Mem, Evaluator &Code);
std::unique_ptr<Model> makeForeignModel(Machine &Mem, Evaluator &Code);

} // namespace clang::cudatidy
