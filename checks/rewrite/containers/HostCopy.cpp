#include "checks/rewrite/containers/HostCopy.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/values/Positions.h"
#include "checks/rewrite/TypeNames.h"
#include "clang/AST/StmtCXX.h"

namespace clang::cudatidy {

namespace {
class LoopFix {
public:
  LoopFix(Unit &TU, const HostLoop &Loop) : TU(TU), Loop(Loop) {}

  Claim fix(const Expr *Vector, ArrayRef<const Expr *> Accesses) const {
    Editor Edits(TU, "copy the vector to the host once");
    const ValueDecl *Variable = variableOf(Vector);
    const std::optional<Container> Kind = containerOf(Vector->getType());
    const TokenSpan Span = tokens();
    if (!Variable || !Kind || Loop.Declared.contains(Variable) || !Span ||
        !isa<CompoundStmt>(TU.Code.parent(Loop.Node)))
      return Edits
          .decline(Vector->getBeginLoc(),
                   "there is no one vector to copy before the loop")
          .finish();

    const FunctionDecl *Function = TU.Code.function(Loop.Node);
    const std::string Copy =
        Edits.freshName(nameOf(Variable), "host", patternOf(Function),
                        Loop.Node->getBeginLoc());
    renameUses(Edits, Vector, Copy);
    bool Writes = false;
    for (const Expr *Access : Accesses)
      Writes |= writesThrough(Edits, Access);
    const std::string Declaration = formatv(
        "{0}thrust::host_vector<{1}> {2} = {3};",
        Writes || !isa<CXXForRangeStmt>(Loop.Node) ? "" : "const ",
        typeNameIn(Edits, Kind->Element, Vector), Copy, Edits.text(Vector));
    Edits.include(Span.First->Loc, "thrust/host_vector.h")
        .addLineBefore(Loop.Node, Declaration);
    if (Writes) {
      Edits.surround(Loop.Node, {},
                     {{"", Edits.text(Vector) + " = " + Copy + ";"}});
      for (const Stmt *Each : Loop.Inside)
        if (isa<ReturnStmt, GotoStmt, CXXThrowExpr>(Each))
          Edits.decline(Each->getBeginLoc(), "this would skip the copy back");
    }
    // Other code may reach the elements while the loop works on the copy.
    if (Loop.CallsUser || Writes || Loop.WritesThroughAlias)
      Edits.guess();
    return Edits.finish();
  }

private:
  TokenSpan tokens() const {
    TokenSpan Span = TU.Raw.in(Loop.Node->getSourceRange());
    if (Span && !Span.Last->isAnyOf({";", "}"}) && Span.Last[1].is(";"))
      ++Span.Last;
    return Span && Loop.Node->getBeginLoc().isFileID() ? Span : TokenSpan{};
  }

  void renameUses(Editor &Edits, const Expr *Vector, StringRef Copy) const {
    const ValueDecl *Variable = variableOf(Vector);
    llvm::SmallPtrSet<const RawToken *, 4> Renamed;
    for (const Stmt *Each : Loop.Inside) {
      const auto *Use = dyn_cast<Expr>(Each);
      if (!isa<DeclRefExpr, MemberExpr>(Each) || variableOf(Use) != Variable ||
          compareBases({Use, true}, {Vector, true}, TU) != Identity::Same)
        continue;
      const RawToken *At = TU.Raw.at(Use->getEndLoc());
      if ((At[1].isAnyOf({"[", "."}) || At[-1].is(":")) &&
          (!At[1].is(".") ||
           llvm::is_contained({MemberUse::Size, MemberUse::Empty,
                               MemberUse::Front, MemberUse::Back,
                               MemberUse::Begin, MemberUse::End},
                              memberUseOf(At[2].Text))) &&
          !At[-1].is("&") && Renamed.insert(At).second)
        Edits.replace(Use->getSourceRange(), Copy.str());
    }
    for (const RawToken *Token : mentionsIn(TU, Variable, tokens()))
      if (!Renamed.contains(Token))
        Edits.decline(Token->Loc, "this use needs the vector on the device");
    for (const Decl *Each : Loop.Declared)
      if (const auto *Local = dyn_cast<VarDecl>(Each);
          Local && isOfCudaSystem(Local->getType()) &&
          handleOf(Local->getType()) &&
          !Local->getType()->getContainedAutoType())
        Edits.decline(Loop.Node->getBeginLoc(),
                      "the loop spells out the type of a device iterator");
  }

  /// Whether an access changes its element. Declines one that a copy breaks.
  bool writesThrough(Editor &Edits, const Expr *Access) const {
    if (const auto *Range =
            dyn_cast_or_null<CXXForRangeStmt>(TU.Code.writtenParent(Access));
        Range && Access == asWritten(Range->getRangeInit()))
      return writesThrough(Edits, Range->getLoopVariable());
    const Call Site = *callOf(Access);
    if (Site.memberUse() == MemberUse::Append ||
        !(containerOf(asWritten(Site.Object)->getType()) ||
          Loop.declares(Site.Object)))
      Edits.decline(Access->getBeginLoc(),
                    "this does not work on a copy of the vector");
    if (const auto Outer = callOf(TU.Code.writtenParent(Access));
        Outer && !isa<CXXOperatorCallExpr>(Outer->Node) &&
        llvm::any_of(Outer->Callee->parameters(), [](const ParmVarDecl *Each) {
          return !proxiedElement(Each->getType()).isNull();
        }))
      Edits.decline(Access->getBeginLoc(), "this passes the proxy on");
    const VarDecl *Variable = TU.Code.initialized(Access);
    return Variable ? writesThrough(Edits, Variable) : isWrittenTo(Access, TU);
  }

  /// A proxy that is written to must not become a copy of the element.
  bool writesThrough(Editor &Edits, const VarDecl *Proxy) const {
    if (proxiedElement(Proxy->getType()).isNull())
      return false;
    const bool Writes =
        llvm::any_of(TU.Code.references(Proxy),
                     [&](const Expr *Use) { return isWrittenTo(Use, TU); });
    if (Writes && !Proxy->getType()->isReferenceType())
      Edits.insertBefore(Proxy->getLocation(), "&");
    return Writes;
  }

  Unit &TU;
  const HostLoop &Loop;
};
} // namespace

Claim workOnHostCopy(Unit &TU, const HostLoop &Loop, const Expr *Vector,
                     ArrayRef<const Expr *> Accesses) {
  return LoopFix(TU, Loop).fix(Vector, Accesses);
}

} // namespace clang::cudatidy
