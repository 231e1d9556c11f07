// Works out, from a project's files alone, the flags that its build would give.

#pragma once

#include "tool/driver/project/IncludeScan.h"

namespace clang::cudatidy {

/// The language of File and its C++ standard, as far as its text and the build
/// scripts in Root show them. Flags that are already set stay.
void guessLanguage(BuildFlags &Flags, StringRef File, StringRef Root);

/// Whether a project of Visual Studio in Root builds File, and nothing else
/// does.
bool isBuiltByVisualStudio(StringRef File, StringRef Root);

/// Sets what an #include shows that the build must have: the project's switch
/// for CUDA, or Windows.
void guessFromInclude(Command &Build, const IncludeScan::Directive &Include);

} // namespace clang::cudatidy
