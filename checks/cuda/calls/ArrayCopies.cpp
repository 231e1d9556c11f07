#include "checks/cuda/calls/ArrayCopies.h"

namespace clang::cudatidy {

static bool isArrayHandle(QualType Type) {
  return nameOf(Type->getPointeeCXXRecordDecl()) == "cudaArray";
}

/// What a block of code assigns to the members of a local cudaMemcpy3DParms
/// before a use of it. Empty if other code may have a say.
static llvm::StringMap<const Expr *> membersBefore(const Expr *Use, Unit &TU) {
  const auto *Local = dyn_cast_or_null<VarDecl>(variableOf(Use));
  if (!Local || !Local->isLocalVarDecl() || Local->getType()->isReferenceType())
    return {};
  llvm::StringMap<const Expr *> Members;
  const Stmt *Block = nullptr;
  for (const Expr *Each : TU.Code.references(Local)) {
    if (Each == Use)
      return Members;
    const auto *Member =
        dyn_cast_or_null<MemberExpr>(TU.Code.writtenParent(Each));
    // It is often cleared with memset first.
    if (!Member) {
      Members.clear();
      continue;
    }
    const auto *Set =
        dyn_cast_or_null<BinaryOperator>(TU.Code.writtenParent(Member));
    if (!Set || Set->getOpcode() != BO_Assign || Set->getLHS() != Member)
      continue;
    const Stmt *Around = TU.Code.writtenParent(Set);
    if (!isa_and_nonnull<CompoundStmt>(Around) ||
        !TU.encloses(Around, Use->getBeginLoc()) || (Block && Block != Around))
      return {};
    Block = Around;
    Members[nameOf(Member->getMemberDecl())] = Set->getRHS();
  }
  return {};
}

std::vector<MisplacedArray> misplacedArrays(Unit &TU) {
  std::vector<MisplacedArray> All;
  auto Consider = [&](const MisplacedArray &Copy) {
    if (Copy.Array &&
        kindSaysDevice(Copy.Kind,
                       Copy.IsSource ? Role::Source : Role::Destination,
                       TU.AST) == false)
      All.push_back(Copy);
  };
  for (const ApiCall &Site : TU.get<RuntimeApi>().calls())
    for (const Expr *Argument : Site.Arguments)
      if (Site[Role::Kind] && isArrayHandle(Argument->getType()) &&
          Argument != Site[Role::Source] && Argument != Site[Role::Destination])
        Consider({Site.Node, Argument, Site[Role::Kind],
                  Site[Role::Source] == nullptr});

  for (const Call &Site : TU.get<Calls>().All)
    for (const Expr *Argument : Site.Arguments) {
      const Expr *Described =
          nameOf(Argument->getType()->getPointeeCXXRecordDecl()) ==
                      "cudaMemcpy3DParms" &&
                  !TU.isUsers(Site.Callee->getLocation())
              ? addressedBy(Argument)
              : nullptr;
      if (!Described)
        continue;
      const auto Members = membersBefore(withoutCasts(Described), TU);
      for (const bool IsSource : {true, false})
        // A handle that may be null leaves the choice to the pointer beside it.
        if (const Expr *Array =
                Members.lookup(IsSource ? "srcArray" : "dstArray");
            Array &&
            !Array->isNullPointerConstant(TU.AST,
                                          Expr::NPC_NeverValueDependent) &&
            llvm::none_of(TU.Code.references(variableOf(Described)),
                          [&](const Expr *Use) {
                            const auto *Member = dyn_cast_or_null<MemberExpr>(
                                TU.Code.writtenParent(Use));
                            return Member &&
                                   nameOf(Member->getMemberDecl()) ==
                                       (IsSource ? "srcPtr" : "dstPtr");
                          }))
          Consider({Described, Array, Members.lookup("kind"), IsSource});
    }
  return All;
}

} // namespace clang::cudatidy
