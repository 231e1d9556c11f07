// The checks, as clangd runs them on each version of a file.

#pragma once

#include "clang-tidy/ClangTidyModule.h"

namespace clang::cudatidy {

class EditorModule : public tidy::ClangTidyModule {
public:
  void addCheckFactories(tidy::ClangTidyCheckFactories &Factories) override;
};

/// Globs that turn each of our checks on or off for File, as on the command
/// line. Overrides, from clangd's own configuration, come last.
std::string selectChecks(StringRef File, StringRef Overrides);

} // namespace clang::cudatidy
