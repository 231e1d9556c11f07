// A file's preprocessor directives, found without preprocessing it.

#pragma once

#include "clang/Lex/DependencyDirectivesScanner.h"
#include <string>
#include <vector>

namespace clang::cudatidy {

namespace directive = dependency_directives_scan;

struct ScannedDirective {
  directive::DirectiveKind Kind;
  /// The tokens after the directive's name. They point into the text.
  SmallVector<StringRef, 2> Words;
};

/// The directives that bear on what is included, in every branch. An #ifdef
/// with none of them inside is left out.
std::vector<ScannedDirective> scanDirectives(const std::string &Text);

} // namespace clang::cudatidy
