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
    SourceLocation Begin;
    SourceLocation End;
    /// The index of the namesake that it may hide, or -1.
    int Outer = -1;
  };

  /// The first, from Index outwards, whose scope has not ended before Loc.
  int stillOpen(ArrayRef<Local> All, int Index, SourceLocation Loc) const;

  Unit &TU;
  /// Those of one name are in order of their start.
  llvm::StringMap<SmallVector<Local, 1>> Locals;
};

} // namespace clang::cudatidy
