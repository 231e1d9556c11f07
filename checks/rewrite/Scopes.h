// What a name means at a place where a fix would write it.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

class Scopes {
public:
  explicit Scopes(Unit &TU);

  /// The innermost local variable or parameter of that name, or null.
  const VarDecl *localNamed(StringRef Name, SourceLocation Loc) const;
  /// Whether the bare name of a variable or member means it at Loc.
  bool resolves(const ValueDecl *Meant, SourceLocation Loc) const;

private:
  struct Local {
    const VarDecl *Variable;
    SourceLocation End;
  };

  Unit &TU;
  llvm::StringMap<SmallVector<Local, 1>> Locals;
};

} // namespace clang::cudatidy
