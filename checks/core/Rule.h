// The record that describes a check. It feeds registration, the default set,
// --list-checks, --explain and the reports that carry rule metadata.

#pragma once

#include "clang-tidy/ClangTidyCheck.h"

namespace clang::cudatidy {

class Check;

enum class Enabled : uint8_t { ByDefault, OptIn };

/// The best fix that a check can offer. A single finding may get less.
enum class Fixes : uint8_t { None, Unsafe, Safe };

/// Whether a check can do without a header that is not found. One that reports
/// what the code does not do, or reads what does not compile, cannot.
enum class Needs : uint8_t { AllHeaders, OnlyWhatItSees };

struct Rule {
  llvm::StringLiteral Name;
  Enabled Default;
  Fixes Fix;
  llvm::StringLiteral Summary;
  std::unique_ptr<Check> (*Create)(StringRef, tidy::ClangTidyContext *);
  Needs Input = Needs::AllHeaders;
};

template <typename CheckType>
std::unique_ptr<Check> make(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<CheckType>(Name, Context);
}

/// Every check, in order of name. Defined in Module.cpp.
ArrayRef<const Rule *> allRules();

inline const Rule *findRule(StringRef Name) {
  for (const Rule *Candidate : allRules())
    if (Candidate->Name == Name)
      return Candidate;
  return nullptr;
}

} // namespace clang::cudatidy
