#include "checks/core/Check.h"
#include "checks/cuda/calls/Tensors.h"
#include "checks/rewrite/Editor.h"
#include "llvm/ADT/MapVector.h"

namespace clang::cudatidy {
namespace {

/// Whether code may go past the first element by way of a pointer.
bool isUsedAsArray(const Expr *Pointer, const Unit &TU) {
  const Stmt *Parent = TU.Code.writtenParent(Pointer);
  if (const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(Parent))
    return constantOf(Element->getIdx(), TU) != 0;
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Parent);
  const auto *Cast = dyn_cast_or_null<ExplicitCastExpr>(Parent);
  return !isa_and_nonnull<UnaryOperator>(Parent) &&
         !(Binary && Binary->isComparisonOp()) &&
         !(Cast && Cast->getType()->isIntegerType());
}

/// Whether a copy would serve the function as well as the caller's tensor.
bool isOnlyInput(const ParmVarDecl *Tensor, const Unit &TU) {
  if (Tensor->getType()->isReferenceType() ||
      Tensor->getType().isConstQualified())
    return false;
  return llvm::all_of(TU.Code.references(Tensor), [&](const Expr *Use) {
    const Stmt *Parent = TU.Code.writtenParent(Use);
    const std::optional<Call> Site = callOf(
        isa_and_nonnull<MemberExpr>(Parent) ? TU.Code.parent(Parent) : Parent);
    if (!Site)
      return false;
    if (!yieldsData(*Site))
      return nameOf(Site->Callee).ends_with("_like") ||
             nameOf(Site->Callee) == "device_of" ||
             (isTensorMethod(*Site) && !isTensor(Site->Node->getType()) &&
              !nameOf(Site->Callee).contains("accessor"));
    const auto *Cast = dyn_cast_or_null<CastExpr>(TU.Code.parent(Site->Node));
    const QualType Type = (Cast ? Cast : Site->Node)->getType();
    return Type->isPointerType() && Type->getPointeeType().isConstQualified();
  });
}

Claim secure(Unit &TU, const FunctionDecl *Function,
             ArrayRef<const ParmVarDecl *> Tensors) {
  Editor Edits(TU, "copy the inputs if need be, and test the other tensors");
  const auto *Body = dyn_cast<CompoundStmt>(Function->getBody());
  if (!Body)
    return Edits
        .decline(Function->getLocation(), "there is no simple place for a test")
        .finish();
  Pieces Lines;
  for (const ParmVarDecl *Each : Tensors)
    Lines.push_back(
        {"", formatv(isOnlyInput(Each, TU) ? "{0} = {0}.contiguous();"
                                           : "TORCH_CHECK({0}.is_contiguous(), "
                                             "\"{0} must be contiguous\");",
                     nameOf(Each))});
  // A kernel that treats all elements alike works on any dense layout.
  return Edits.surround(Body->body_front(), Lines, {}, "", Timing::Loose)
      .groupAt(Body)
      .guess()
      .finish();
}

class TorchContiguousCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::MapVector<const FunctionDecl *,
                    llvm::MapVector<const ParmVarDecl *, Report *>>
        ByFunction;
    llvm::SmallPtrSet<const ValueDecl *, 8> Reported;
    for (const Call &Site : TU.get<Calls>().All) {
      if (!yieldsData(Site) || !isUsedAsArray(Site.Node, TU) ||
          !TU.get<Contiguity>().mayBeStrided(Site.Object))
        continue;
      const ValueDecl *Tensor = variableOf(Site.Object);
      if (Tensor && !Reported.insert(Tensor).second)
        continue;
      const FunctionDecl *Function = namedFunctionAround(Site.Node, TU);
      Report &Entry =
          report(Site.Node->getBeginLoc(),
                 formatv("a raw pointer ignores strides, and nothing in this "
                         "file shows that {0} is contiguous",
                         TU.quote(Site.Object)),
                 Function);
      if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Tensor))
        ByFunction[Function][Parameter] = &Entry;
    }
    for (const auto &[Function, Entries] : ByFunction) {
      const SharedClaim Fix = share(secure(
          TU, Function, llvm::to_vector(llvm::make_first_range(Entries))));
      for (Report *Each : llvm::make_second_range(Entries))
        Each->fix(Fix);
    }
  }
};

} // namespace

extern const Rule TorchContiguous{
    "cudapolicy-torch-contiguous",
    Enabled::OptIn,
    Fixes::Unsafe,
    "A raw pointer is taken into a tensor that may not be contiguous.",
    make<TorchContiguousCheck>,
    Needs::AllHeaders};

} // namespace clang::cudatidy
