// Names a type as the user does, so that the name suits every configuration and
// every instance of a template.

#pragma once

#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {

/// The name of a type that the variables in From have, point to or hold.
std::string typeNameIn(Editor &Edits, QualType Type,
                       const FunctionDecl *Function, TokenSpan From);
std::string typeNameIn(Editor &Edits, QualType Type, const Expr *From);

} // namespace clang::cudatidy
