// What a file leaves unknown when it lacks a header, or uses what its toolkit
// no longer has.
//
// Clang keeps most statements with an unknown name, which the analysis takes
// for unseen code. It drops others whole, and reads an unknown type as `int`.

#pragma once

#include "checks/core/Rule.h"
#include "checks/core/Unit.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/StringSet.h"

namespace clang::cudatidy {

/// Lets the parse go on past a header that is not found.
class MissingHeaders : public PPCallbacks {
public:
  MissingHeaders(const SourceManager &Sources, std::vector<Note> &All)
      : Sources(Sources), All(All) {}

private:
  bool FileNotFound(StringRef) override { return IsMissing = true; }
  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange Written, OptionalFileEntryRef,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override;

  const SourceManager &Sources;
  std::vector<Note> &All;
  bool IsMissing = false;
};

/// One note for each of the toolkit's old features that errors name.
std::vector<Note> removedFeaturesIn(ArrayRef<Note> Errors);

class Gaps {
public:
  explicit Gaps(Unit &TU) : TU(TU) {}

  /// Whether a finding could go away once the gaps are filled.
  bool mayCause(const Finding &Found, Needs Input);

private:
  bool isTorn(const FunctionDecl *Function);
  bool isUnknown(const RawToken &Token);
  bool isConfigured(const RawToken *Token);
  bool isAside(const RawToken &Name);
  bool restsOnConfiguration(const FunctionDecl *Function, Needs Input);
  llvm::SetVector<const FunctionDecl *> functionsAround(ArrayRef<Note> Places);

  Unit &TU;
  llvm::DenseMap<const FunctionDecl *, bool> Torn;
  std::map<std::pair<const FunctionDecl *, Needs>, bool> Configured;
  std::optional<llvm::StringSet<>> ConfiguredMacros;
};

} // namespace clang::cudatidy
