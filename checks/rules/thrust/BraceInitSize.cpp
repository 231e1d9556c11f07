#include "checks/core/Check.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/values/Positions.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

/// The variable or member that a constructor call makes.
const ValueDecl *objectMade(const CXXConstructExpr *Made, const Unit &TU) {
  const Decl *Owner = TU.Code.owner(Made);
  if (const auto *Constructor = dyn_cast_or_null<CXXConstructorDecl>(Owner))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      if (Each->getInit()->IgnoreImplicit() == Made)
        return Each->getMember();
  if (isa_and_nonnull<FieldDecl, VarDecl>(Owner))
    return cast<ValueDecl>(Owner);
  return TU.Code.initialized(Made);
}

/// Whether a value is a container's size, or gives another container its size.
bool countsElements(const Expr *Value, const Unit &TU) {
  if (const auto Site = callOf(definingValue(Value, TU)))
    return Site->memberUse() == MemberUse::Size && Site->Object &&
           containerBehind(asWritten(Site->Object)->getType());
  const ValueDecl *Variable = variableOf(Value);
  return Variable &&
         llvm::any_of(TU.Code.references(Variable), [&](const Expr *Use) {
           const auto *Other =
               dyn_cast_or_null<CXXConstructExpr>(TU.Code.writtenParent(Use));
           return Other && containerOf(Other->getType()) &&
                  asWritten(Other->getArg(0)) == Use;
         });
}

/// A use of the vector that makes sense only with more than Length elements.
const Expr *useBeyond(const ValueDecl *Vector, const Expr *Size, int64_t Length,
                      Unit &TU) {
  auto IsInVector = [&](const Expr *Iterator) {
    return variableOf(positionOf(Iterator, TU).Base) == Vector;
  };
  for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All)
    for (const auto &[Index, Argument] : llvm::enumerate(Site.Arguments)) {
      const bool Overwrites =
          Site.operand(Index) == Operand::Output ||
          (Index == 0 && llvm::is_contained({"sequence", "fill", "fill_n",
                                             "tabulate", "generate"},
                                            Site.Row->Name));
      if (Overwrites && IsInVector(Argument) &&
          (Index == 0 || !IsInVector(Site.Arguments[0])))
        return Argument;
    }
  for (const Launch &Site : TU.get<Calls>().Launches)
    if (variableOf(Size) && llvm::any_of(Site.Arguments, IsInVector) &&
        llvm::is_contained(llvm::map_range(Site.Arguments, variableOf),
                           variableOf(Size)))
      return Site.Node;
  for (const Expr *Use : TU.Code.references(Vector))
    if (const auto *Element =
            dyn_cast_or_null<CXXOperatorCallExpr>(TU.Code.writtenParent(Use));
        Element && Element->getOperator() == OO_Subscript &&
        constantOf(Element->getArg(1), TU).value_or(Length == 1 ? 1 : 0) >=
            Length)
      return Element;
  return nullptr;
}

/// Whether the vector gets its real size later.
bool isResized(const ValueDecl *Vector, Unit &TU) {
  return llvm::any_of(TU.Code.references(Vector), [&](const Expr *Use) {
    const RawToken *At = TU.Raw.at(Use->getEndLoc());
    return At && mayResize({At, At}, At->Text);
  });
}

class BraceInitSizeCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const CXXConstructExpr *Made : TU.Code.all<CXXConstructExpr>())
      if (const auto Kind = containerOf(Made->getType());
          Kind && Kind->IsThrust && Made->isStdInitListInitialization())
        if (const auto *Wrapped = dyn_cast<CXXStdInitializerListExpr>(
                Made->getArg(0)->IgnoreImplicit()))
          if (const auto *List = dyn_cast<InitListExpr>(
                  Wrapped->getSubExpr()->IgnoreImplicit()))
            inspectList(TU, Made, List);
  }

  void inspectList(Unit &TU, const CXXConstructExpr *Made,
                   const InitListExpr *List) {
    const unsigned Length = List->getNumInits();
    const ValueDecl *Vector = objectMade(Made, TU);
    if (!Vector || Length == 0 || Length > 2)
      return;
    const Expr *Size = asWritten(List->getInit(0));
    if (!Size->getType()->isIntegerType() ||
        constantOf(Size, TU).value_or(Length + 1) <= Length ||
        isResized(Vector, TU))
      return;
    const Expr *Use = useBeyond(Vector, Size, Length, TU);
    // A count is a fair element too, unless it has to change type to be one.
    const bool IsConverted = List->getInit(0)->getType()->isFloatingType();
    if (!Use && !(IsConverted && countsElements(Size, TU)))
      return;

    Editor Edits(TU, "use parentheses to give a size");
    const RawToken *Open = TU.Raw.at(List->getLBraceLoc());
    if (isa<FieldDecl>(TU.Code.owner(Made)))
      Edits.decline(List->getLBraceLoc(),
                    "a member's default cannot be in parentheses");
    else if (Open && Open[-1].is("="))
      Edits.replace({Vector->getLocation(), List->getLBraceLoc()},
                    (nameOf(Vector) + "(").str());
    else
      Edits.replace(List->getLBraceLoc(), "(");
    Report &Found =
        report(List,
               formatv("braces make {0} an element of {1}, which has only "
                       "{2}; parentheses would make it the size",
                       TU.quote(Size), quote(Vector),
                       Length == 1 ? "one element" : "two elements"))
            .explains(List->getSourceRange())
            .fix(Edits.replace(List->getRBraceLoc(), ")").guess().finish());
    if (Use)
      Found.note(Use->getBeginLoc(), "this expects more elements");
  }
};

} // namespace

extern const Rule BraceInitSize{
    "thrust-brace-init-size",
    Enabled::OptIn,
    Fixes::Unsafe,
    "Braces make a vector of one element where a size was meant.",
    make<BraceInitSizeCheck>,
    Needs::AllHeaders};

} // namespace clang::cudatidy
