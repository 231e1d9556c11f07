#include "checks/rewrite/Scopes.h"

namespace clang::cudatidy {

Scopes::Scopes(Unit &TU) : TU(TU) {
  for (const DeclStmt *Group : TU.Code.all<DeclStmt>())
    for (const Decl *Each : Group->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each);
          Variable && TU.Code.parent(Group))
        Locals[nameOf(Variable)].push_back(
            {Variable, TU.Code.parent(Group)->getEndLoc()});
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>())
    for (const ParmVarDecl *Parameter : Function->parameters())
      Locals[nameOf(Parameter)].push_back({Parameter, Function->getEndLoc()});
}

const VarDecl *Scopes::localNamed(StringRef Name, SourceLocation Loc) const {
  const SourceManager &Sources = TU.Sources;
  const auto Namesakes = Locals.find(Name);
  if (Namesakes == Locals.end())
    return nullptr;
  const VarDecl *Innermost = nullptr;
  SourceLocation Latest;
  Loc = Sources.getFileLoc(Loc);
  for (const auto &[Variable, End] : Namesakes->second) {
    const SourceLocation Begin = Sources.getFileLoc(Variable->getLocation());
    if (Begin.isValid() && End.isValid() && Begin != Loc &&
        Sources.isPointWithin(Loc, Begin,
                              Sources.getExpansionRange(End).getEnd()) &&
        (!Innermost || Sources.isBeforeInTranslationUnit(Latest, Begin))) {
      Innermost = Variable;
      Latest = Begin;
    }
  }
  return Innermost;
}

bool Scopes::resolves(const ValueDecl *Meant, SourceLocation Loc) const {
  const auto *Variable = dyn_cast<VarDecl>(Meant);
  if (const VarDecl *Local = localNamed(nameOf(Meant), Loc))
    return Local->getLocation() == Meant->getLocation();
  return !Variable || !Variable->isLocalVarDeclOrParm();
}

} // namespace clang::cudatidy
