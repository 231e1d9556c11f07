// Names a type in code that may be a template, where the name has to suit
// every instance.

#pragma once

#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {

/// The type by way of a template parameter of Function or of its class, such as
/// `T` or `typename Vector::value_type`. Empty if none leads to it.
std::string dependentNameOf(QualType Type, const FunctionDecl *Function);

/// That name if there is one, else the type's own.
std::string typeNameIn(Editor &Edits, QualType Type,
                       const FunctionDecl *Function, SourceLocation Near);

} // namespace clang::cudatidy
