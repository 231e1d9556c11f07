// Every library function that has no model. Their bodies are never read, so
// that findings do not depend on parsing them.

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/shared/Foreign.h"

namespace clang::cudatidy {

namespace {
class ForeignModel : public Model {
public:
  using Model::Model;

  std::optional<Value> call(const Call &Site, const Value &Object,
                            const Value &) override {
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
        Method && Site.Object && !Method->isConst())
      Mem.overwrite(Object,
                    sizeOf(Method->getFunctionObjectParameterType(), TU.AST));
    return callForeign(Mem, Site, Code.argumentsOf(Site));
  }

  std::optional<Value> construct(const Call &Site, const Value &) override {
    return callForeign(Mem, Site, Code.argumentsOf(Site));
  }
};
} // namespace

std::unique_ptr<Model> makeForeignModel(Machine &Mem, Evaluator &Code) {
  return std::make_unique<ForeignModel>(Mem, Code);
}

} // namespace clang::cudatidy
