#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/rewrite/HandleForms.h"

namespace clang::cudatidy {
namespace {

void declineOtherElements(Editor &Edits, const HandleOperand &Left,
                          const Handle &Right) {
  auto IsOpen = [](QualType Type) {
    return Type->isVoidType() || Type->isDependentType();
  };
  if (!IsOpen(Left.Element) && !IsOpen(Right.Element) &&
      !ASTContext::hasSameUnqualifiedType(Left.Element, Right.Element))
    Edits.decline(Left.range().getBegin(), "the element types differ too");
}

class IteratorPointerMismatchCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    // Of two findings on one operand, the first stays.
    const MixedHandles &Mixed = TU.get<MixedHandles>();
    for (const HandlePair &Each : Mixed.Pairs)
      if (Each.Left.Node)
        reportPair(TU, Each);
    for (const HandleFlow &Each : Mixed.Flows)
      if (Each.Value.Node)
        reportFlow(TU, Each);
      else
        reportDropped(TU, Each.Value, Each.Wanted, Each.Range,
                      Each.Name.empty()
                          ? "which no cast turns into a raw pointer"
                          : "but " + Each.Name + " is a raw pointer");
    for (const HandlePair &Each : Mixed.Pairs) {
      const auto &[Plain, Wrapped] =
          std::minmax(Each.Left, Each.Right, [](auto &Left, auto &Right) {
            return Left.Is < Right.Is;
          });
      if (!Plain.Node)
        reportDropped(TU, Wrapped, Plain, Each.Range,
                      formatv("but {0} is {1}; a distance or comparison needs "
                              "two of one kind",
                              Plain.quote(TU), Plain.description()));
    }
  }

  Report &reportOn(Unit &TU, const HandleOperand &Value, StringRef Rest,
                   SourceRange Errors) {
    return report(Value.range().getBegin(),
                  formatv("{0} is {1}{2}", Value.quote(TU), Value.description(),
                          Rest),
                  Value.Function)
        .explains(Errors);
  }

  void reportFlow(Unit &TU, const HandleFlow &Flow) {
    const auto *Callee = dyn_cast_or_null<FunctionDecl>(Flow.Receiver);
    Editor Edits(TU, "convert the pointer");
    if (!retypeHandle(Edits, dyn_cast_or_null<VarDecl>(Flow.Receiver)))
      convertHandle(Edits, Flow.Value, Flow.Wanted.Is);
    declineOtherElements(Edits, Flow.Value, Flow.Wanted);
    // A host function may mean to read through its pointer.
    if (Callee && TU.isUsers(Callee->getLocation()) && runsOnlyOnHost(Callee))
      Edits.guess();
    reportOn(TU, Flow.Value,
             formatv(", but {0} is {1}, and the one does not convert to the "
                     "other by itself",
                     Flow.Name, Flow.Wanted.description())
                 .str(),
             Flow.Range)
        .fix(Edits.finish());
  }

  void reportPair(Unit &TU, const HandlePair &Mixed) {
    const auto &[Left, Right, Range, IsRange] = Mixed;
    Editor Edits(TU, "give both sides one type");
    if (llvm::none_of(std::array{Left.Node, Right.Node}, [&](const Expr *Side) {
          return retypeHandle(Edits,
                              dyn_cast_or_null<VarDecl>(variableOf(Side)));
        })) {
      // Raw pointers would move an algorithm to the host.
      const Handle::Form Common =
          IsRange ? Handle::Form::DevicePtr : std::min(Left.Is, Right.Is);
      convertHandle(Edits, Left, Common);
      convertHandle(Edits, Right, Common);
    }
    declineOtherElements(Edits, Left, Right);
    reportOn(TU, Left,
             formatv(" and {0} is {1}; {2} needs two of one kind",
                     Right.quote(TU), Right.description(),
                     IsRange ? "a range" : "a distance or comparison")
                 .str(),
             Range)
        .fix(Edits.finish());
  }

  void reportDropped(Unit &TU, const HandleOperand &Value, const Handle &Wanted,
                     SourceRange Errors, const std::string &Fault) {
    Editor Edits(TU, "unwrap the pointer");
    convertHandle(Edits, Value, Wanted.Is);
    reportOn(TU, Value, ", " + Fault, Errors).fix(Edits.finish());
  }
};

} // namespace

extern const Rule IteratorPointerMismatch{
    "thrust-iterator-pointer-mismatch", Enabled::ByDefault, Fixes::Safe,
    "An iterator, a device_ptr and a raw pointer are taken for one another.",
    make<IteratorPointerMismatchCheck>};

} // namespace clang::cudatidy
