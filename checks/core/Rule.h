// The record that describes a check. It feeds registration, the default set,
// --list-checks, --explain and the reports that carry rule metadata.

#pragma once

#include "clang-tidy/ClangTidyCheck.h"

namespace clang::cudatidy {

class Check;

enum class Enabled : uint8_t { ByDefault, OptIn };

/// The best fix that a check can offer. A single finding may get less.
enum class Fixes : uint8_t { None, Unsafe, Safe };

/// What a check needs of a file that lacks a header.
enum class Needs : uint8_t {
  /// It reports what no code in the unit does, or reads what does not compile.
  AllHeaders,
  /// It follows paths, so no statement may be missing from them.
  WholeFunctions,
  /// What is missing can hide its findings, but never cause one.
  OnlyWhatItSees,
};

struct Rule {
  llvm::StringLiteral Name;
  Enabled Default;
  Fixes Fix;
  llvm::StringLiteral Summary;
  std::unique_ptr<Check> (*Create)(StringRef, tidy::ClangTidyContext *);
  Needs Input = Needs::WholeFunctions;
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
