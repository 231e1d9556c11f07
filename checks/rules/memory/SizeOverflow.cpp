#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/core/Check.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/values/SizeSources.h"
#include "checks/rewrite/Widening.h"

namespace clang::cudatidy {
namespace {

/// The result of a step before it is cut to its type, in an initializer that
/// the analysis does not run.
std::optional<int64_t> exactResultOf(const Expr *Step, const Unit &TU) {
  const Expr *Init = Step;
  while (const auto *Outer = dyn_cast_or_null<Expr>(TU.Code.parent(Init)))
    Init = Outer;
  const VarDecl *Variable = TU.Code.initialized(Init);
  if (TU.Code.function(Step) && !(Variable && Variable->isStaticLocal()))
    return std::nullopt;
  auto Known = [&](const Expr *Operand) -> std::optional<int64_t> {
    Expr::EvalResult Result;
    return Operand->EvaluateAsInt(Result, TU.AST)
               ? Result.Val.getInt().tryExtValue()
               : std::nullopt;
  };
  const auto *Binary = dyn_cast<BinaryOperator>(Step);
  if (!Binary)
    return Known(cast<CastExpr>(Step)->getSubExpr());
  const auto Left = Known(Binary->getLHS());
  const auto Right = Known(Binary->getRHS());
  return Left && Right ? fold(Binary->getOpcode(), *Left, *Right)
                       : std::nullopt;
}

/// Whether a step multiplies two unknown counts, or cuts a number of bytes.
bool wrapsOnLargeData(const Expr *Step, Unit &TU) {
  SizeSources &Sources = TU.get<SizeSources>();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Step))
    return isIntegerOf(64, Cast->getSubExpr(), TU) && restsOnSizeOf(Cast) &&
           !Sources.isFixed(Cast);
  const auto *Product = dyn_cast<BinaryOperator>(Step);
  return Product && Product->getOpcode() == BO_Mul &&
         !Sources.isFixed(Product->getLHS()) &&
         !Sources.isFixed(Product->getRHS());
}

/// Gives 64 bits to the local variable that a narrow size is stored in, if all
/// of its uses take 64 bits as it is.
void widenVariable(Editor &Edits, const Expr *Stored) {
  Unit &TU = Edits.TU;
  const Expr *Init = Stored;
  while (isa_and_nonnull<ParenExpr, ImplicitCastExpr>(TU.Code.parent(Init)))
    Init = cast<Expr>(TU.Code.parent(Init));
  const VarDecl *Variable = TU.Code.initialized(Init);
  const auto *Line = dyn_cast_or_null<DeclStmt>(TU.Code.parent(Init));
  if (!Variable || !Line || !Line->isSingleDecl() ||
      isa<ExplicitCastExpr>(Stored)) {
    Edits.decline(Stored->getBeginLoc(), "the result is kept in 32 bits");
    return;
  }
  const ArrayRef<const Expr *> Uses = TU.Code.references(Variable);
  for (const Expr *Use : Uses)
    if (const LateWidening Seen = lateWideningOf(Use, TU);
        Seen.Whole != Use || !isa_and_nonnull<CastExpr>(Seen.By) ||
        !Seen.By->getType()->isUnsignedIntegerType())
      Edits.decline(Use->getBeginLoc(),
                    quote(Variable) + " is used in 32 bits here");
  const TypeLoc Type =
      Variable->getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
  if (mentionsIn(TU, Variable, bodyTokens(TU, TU.Code.function(Init))).size() >
          Uses.size() + 1 ||
      TU.text(Type.getSourceRange()).contains("const") ||
      Variable->getType()->isReferenceType() ||
      Variable->getType()->getAs<SubstTemplateTypeParmType>())
    Edits.decline(Variable->getLocation(),
                  "its type cannot simply be replaced");
  Edits.replace(Type.getSourceRange(), "size_t");
}

Claim widenSize(Unit &TU, const Expr *Step) {
  Editor Edits(TU, "compute the size in 64 bits");
  const auto *Binary = dyn_cast<BinaryOperator>(Step);
  const LateWidening Seen = lateWideningOf(Step, TU);
  if (!Binary) {
    widenVariable(Edits, Step);
  } else if (Binary->isAdditiveOp()) {
    Edits.decline(Binary->getOperatorLoc(), "it is the sum that is too large");
  } else if (Seen.By) {
    widenEarly(Edits, Seen);
  } else {
    widenVariable(Edits, Seen.Whole);
    widenEarly(Edits, Seen, "size_t");
  }
  return Edits.finish();
}

class SizeOverflowCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override;
};

void SizeOverflowCheck::inspect(Unit &TU) {
  llvm::DenseMap<const Expr *, const Overflow *> Seen;
  for (const Overflow &Each : TU.get<MemoryFacts>().Overflows)
    Seen.try_emplace(Each.Node, &Each);
  const bool Suspects = TU.setting("UnboundedSizes") == "true";
  llvm::SmallPtrSet<const Expr *, 8> Reported;
  // What is certain comes first, and stands for the rest of its sum.
  for (const bool IsCertain : {true, false})
    for (const auto &[Step, Size] : TU.get<SizeSources>().Steps) {
      if (!isIntegerOf(32, Step, TU) || !(IsCertain || Suspects))
        continue;
      const Overflow *Run = Seen.lookup(Step);
      const int64_t Exact =
          Run ? Run->Exact : exactResultOf(Step, TU).value_or(0);
      if (!(IsCertain ? overflows32Bits(Exact, Step->getType(), TU.AST)
                      : wrapsOnLargeData(Step, TU)) ||
          !Reported.insert(lateWideningOf(Step, TU).Whole).second)
        continue;
      const std::string Type = TU.spell(Step->getType().getUnqualifiedType());
      Report &Entry = report(
          Step,
          IsCertain
              ? formatv("{0} is {1}, which does not fit in '{2}', so the size "
                        "wraps around",
                        TU.quote(Step), Exact, Type)
                    .str()
              : formatv(
                    "{0} is {1} '{2}', so the size wraps around on large data",
                    TU.quote(Step),
                    isa<CastExpr>(Step) ? "narrowed to" : "computed in", Type)
                    .str());
      if (!TU.encloses(Size, Step->getExprLoc()))
        Entry.note(Size->getBeginLoc(), "it goes into this size");
      if (Run)
        Entry.notes(traceCalls(TU, *Run, Step).Notes);
      Entry.fix(widenSize(TU, Step));
    }
}

} // namespace

extern const Rule SizeOverflow{
    "cuda-size-overflow", Enabled::ByDefault, Fixes::Safe,
    "The size of an allocation or a copy does not fit in its 32 bits.",
    make<SizeOverflowCheck>};

} // namespace clang::cudatidy
