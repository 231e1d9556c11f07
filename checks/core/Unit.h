// One translation unit, and the facts about it that all checks share.

#pragma once

#include "checks/core/Finding.h"
#include "checks/core/Syntax.h"
#include "checks/core/UserCode.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::cudatidy {

using llvm::formatv;

class Unit {
public:
  Unit(ASTContext &Context, const tidy::ClangTidyOptions &Options,
       ArrayRef<FileID> Read = {});

  ASTContext &AST;
  const SourceManager &Sources;
  const UserCode Code;
  Tokens Raw;
  /// The user's files that the host knows of, precompiled ones included.
  ArrayRef<FileID> Read;

  /// The one Facts object of this unit, built from it on first use.
  template <typename Facts> Facts &get() {
    static const char Key = 0;
    if (!Computed.contains(&Key)) {
      auto Fresh = std::make_shared<Facts>(*this);
      Computed[&Key] = std::move(Fresh);
    }
    return *static_cast<Facts *>(Computed[&Key].get());
  }

  /// The value of `cuda-tidy.<Name>` among the configuration's CheckOptions.
  StringRef setting(StringRef Name) const;

  bool isUsers(SourceLocation Loc) const {
    return Loc.isValid() && !Sources.isInSystemHeader(Loc);
  }
  /// Whether Loc lies in a statement, or in the macro call that writes it.
  bool encloses(const Stmt *Node, SourceLocation Loc) const;
  /// The characters of Range in a file. Invalid inside a macro's body.
  CharSourceRange written(SourceRange Range) const;
  /// The text of Range, as the file has it. Empty inside a macro's body.
  StringRef text(SourceRange Range) const;
  /// An expression in quotes, on one line, for a message.
  std::string quote(const Expr *Value) const;
  /// A type as a person would write it.
  std::string spell(QualType Type) const;

  /// Where a report on the token at Loc appears.
  Location locate(SourceLocation Loc);
  Location locate(CharSourceRange FileRange);
  /// The way back from a location that this unit made.
  CharSourceRange rangeOf(StringRef Path, unsigned Offset,
                          unsigned Length) const;

private:
  const tidy::ClangTidyOptions &Options;
  llvm::StringMap<FileID> FilesByPath;
  llvm::DenseMap<const void *, std::shared_ptr<void>> Computed;
};

/// The location of Length bytes from Loc, which must be in a file.
Location locate(const SourceManager &Sources, SourceLocation Loc,
                unsigned Length);

/// A declaration's name in quotes, for a message.
std::string quote(const NamedDecl *Declaration);

} // namespace clang::cudatidy
