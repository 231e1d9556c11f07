#include "checks/core/Check.h"
#include "checks/cuda/calls/Status.h"
#include "checks/rewrite/CheckMacro.h"

namespace clang::cudatidy {
namespace {

class UncheckedCallCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const Call &Site : TU.get<Calls>().All) {
      if (Site.isRejected() || !returnsStatus(Site) ||
          !isDiscarded(Site.Node, TU))
        continue;
      // A bare cudaGetLastError() clears the error on purpose, and a function
      // that is given a status is the one that checks it.
      if (nameOf(Site.Callee) == "cudaGetLastError" ||
          llvm::any_of(Site.Arguments, [&](const Expr *Each) {
            return TU.AST.hasSameUnqualifiedType(Each->getType(),
                                                 Site.Node->getType());
          }))
        continue;
      Editor Edits(TU, "check the status");
      Edits.wrap(Site.Node->getSourceRange(),
                 checkMacroAt(Edits, Site.Node) + "(", ")");
      // A macro that is a bare block or `if` is not one statement.
      if (!isa<CompoundStmt>(TU.Code.writtenParent(Site.Node)))
        Edits.guess();
      report(Site.Node, formatv("the status that {0} returns is dropped, so a "
                                "failure goes unnoticed",
                                quote(Site.Callee)))
          .fix(Edits.finish());
    }
  }
};

} // namespace

extern const Rule UncheckedCall{
    "cudapolicy-unchecked-call", Enabled::OptIn,           Fixes::Safe,
    "A cudaError_t is dropped.", make<UncheckedCallCheck>, Needs::AllHeaders};

} // namespace clang::cudatidy
