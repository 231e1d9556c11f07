#include "checks/rewrite/HandleForms.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

void convertHandle(Editor &Edits, const HandleOperand &Value,
                   Handle::Form Wanted) {
  using Form = Handle::Form;
  const SourceRange Range = Value.range();
  if (Value.Is == Wanted)
    return;
  if (Value.isRaw()) {
    // Nothing here shows that the pointer leads to device memory.
    Edits.guess()
        .wrap(Range, "thrust::device_pointer_cast(", ")")
        .include(Range.getBegin(), "thrust/device_ptr.h");
    return;
  }
  std::string Before = Wanted == Form::Raw ? "thrust::raw_pointer_cast(" : "";
  std::string After = Wanted == Form::Raw ? ")" : "";
  if (const auto Site =
          Value.Node ? callOf(asWritten(Value.Node)) : std::nullopt;
      Site && Site->Object && containerBehind(Site->Object->getType()) &&
      Site->memberUse() == MemberUse::Begin && isa<MemberExpr>(Site->Name)) {
    Edits.replace(
        Range,
        formatv("{0}{1}data(){2}", Before,
                Edits.TU.text({Range.getBegin(),
                               cast<MemberExpr>(Site->Name)->getOperatorLoc()}),
                After));
    return;
  }
  if (Value.Is == Form::Iterator) {
    const bool IsPostfix = !Value.Node || isPostfixOperand(Value.Node);
    Before += IsPostfix ? "&*" : "&*(";
    After += IsPostfix ? "" : ")";
  }
  Edits.insertBefore(Range, Before);
  if (!After.empty())
    Edits.insertAfter(Range, After);
}

bool retypeHandle(Editor &Edits, const VarDecl *Variable) {
  Unit &TU = Edits.TU;
  if (!Variable || !Variable->isLocalVarDecl() || !Variable->hasInit() ||
      !Variable->hasLocalStorage() || !Variable->getLocation().isFileID() ||
      Variable->getInitStyle() != VarDecl::CInit ||
      Variable->getType()->isReferenceType())
    return false;
  const std::optional<Handle> Given =
      handleOf(asWritten(givenValue(Variable->getInit()))->getType());
  const auto *Group =
      dyn_cast_or_null<DeclStmt>(TU.Code.writtenParent(Variable->getInit()));
  if (!Given || Given->Is == handleOf(Variable->getType())->Is || !Group ||
      !Group->isSingleDecl())
    return false;

  llvm::SmallPtrSet<const RawToken *, 4> Suited;
  for (const HandlePair &Each : TU.get<MixedHandles>().Pairs)
    for (const auto &[Own, Other] :
         {std::pair(Each.Left, Each.Right), std::pair(Each.Right, Each.Left)})
      if (Own.Node && variableOf(Own.Node) == Variable && Other.Is == Given->Is)
        Suited.insert(TU.Raw.at(asWritten(Own.Node)->getBeginLoc()));
  if (Given->isRaw() && Suited.empty())
    return false;
  unsigned Uses = 0;
  for (const RawToken *Token : mentionsIn(
           TU, Variable,
           bodyTokens(TU, cast<FunctionDecl>(Variable->getDeclContext()))))
    if (Token->Loc != Variable->getLocation()) {
      if (!Suited.contains(Token) && (Given->isRaw() || !Token[-1].is("*")))
        return false;
      ++Uses;
    }
  if (Uses == 0)
    return false;
  Edits.groupAt(Group).replace(
      {Variable->getBeginLoc(), Variable->getLocation()},
      formatv("{0}auto {1}",
              Variable->getType().isConstQualified() ? "const " : "",
              nameOf(Variable)));
  return true;
}

} // namespace clang::cudatidy
