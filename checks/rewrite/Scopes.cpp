#include "checks/rewrite/Scopes.h"

namespace clang::cudatidy {

Scopes::Scopes(Unit &TU) : TU(TU) {
  const SourceManager &Sources = TU.Sources;
  auto Add = [&](const VarDecl *Variable, SourceLocation End) {
    if (Variable->getLocation().isValid() && End.isValid())
      Locals[nameOf(Variable)].push_back(
          {Variable, Sources.getFileLoc(Variable->getLocation()),
           Sources.getExpansionRange(End).getEnd()});
  };
  for (const DeclStmt *Group : TU.Code.all<DeclStmt>())
    for (const Decl *Each : Group->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each);
          Variable && TU.Code.parent(Group))
        Add(Variable, TU.Code.parent(Group)->getEndLoc());
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>())
    for (const ParmVarDecl *Parameter : Function->parameters())
      Add(Parameter, Function->getEndLoc());

  for (auto &Entry : Locals) {
    SmallVector<Local, 1> &All = Entry.second;
    // Of a template's instances, a search from the back meets the first.
    std::ranges::reverse(All);
    llvm::stable_sort(All, [&](const Local &Left, const Local &Right) {
      return Sources.isBeforeInTranslationUnit(Left.Begin, Right.Begin);
    });
    for (int Index = 1; std::cmp_less(Index, All.size()); ++Index)
      All[Index].Outer = stillOpen(All, Index - 1, All[Index].Begin);
  }
}

int Scopes::stillOpen(ArrayRef<Local> All, int Index,
                      SourceLocation Loc) const {
  while (Index >= 0 &&
         TU.Sources.isBeforeInTranslationUnit(All[Index].End, Loc))
    Index = All[Index].Outer;
  return Index;
}

const VarDecl *Scopes::localNamed(StringRef Name, SourceLocation Loc) const {
  const auto Namesakes = Locals.find(Name);
  if (Namesakes == Locals.end() || Loc.isInvalid())
    return nullptr;
  Loc = TU.Sources.getFileLoc(Loc);
  const ArrayRef<Local> All = Namesakes->second;
  const Local *Later = llvm::partition_point(All, [&](const Local &Each) {
    return TU.Sources.isBeforeInTranslationUnit(Each.Begin, Loc);
  });
  const int Index =
      stillOpen(All, static_cast<int>(Later - All.begin()) - 1, Loc);
  return Index < 0 ? nullptr : All[Index].Variable;
}

bool Scopes::resolves(const ValueDecl *Meant, SourceLocation Loc) const {
  const auto *Variable = dyn_cast<VarDecl>(Meant);
  if (const VarDecl *Local = localNamed(nameOf(Meant), Loc))
    return Local->getLocation() == Meant->getLocation();
  return !Variable || !Variable->isLocalVarDeclOrParm();
}

} // namespace clang::cudatidy
