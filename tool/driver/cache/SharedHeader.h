// System headers, parsed once for all the files that have the same flags.
//
// The header is the union of what those files include, and Clang is told not to
// validate it. SharingGuard.h checks instead, during each parse, that the file
// would have meant the same without it.

#pragma once

#include "tool/driver/cache/Cache.h"
#include "tool/driver/command/Command.h"
#include "clang/Basic/IdentifierTable.h"

namespace clang::cudatidy {

struct SharedHeader {
  /// One thing that the preprocessor did in a file.
  struct Step {
    enum class Kind : uint8_t { Include, SetMacro, ReadMacro };

    Kind Does;
    /// A position in Files, or the hash of a macro's name.
    uint32_t Subject;
    /// The hash of the macro's definition, or zero if it has none.
    uint32_t Body = 0;
  };

  struct File {
    std::string Path;
    /// In order. Only the macros that one header hands to another are here.
    std::vector<Step> Steps;
  };

  /// The names that it was asked to include.
  std::vector<std::string> Asked;
  /// Every name in an #include within it, sorted.
  std::vector<std::string> Spellings;
  std::vector<File> Files;
  /// What the command itself defines and includes.
  std::vector<Step> Forced;
  /// The last step that sets each macro of the steps, in order of Subject.
  std::vector<Step> FinalMacros;
  /// The sorted hashes of all its identifiers.
  std::vector<uint32_t> Identifiers;
  /// The precompiled file. Its path is empty if the header could not be built.
  Input Precompiled;
  std::vector<Input> Inputs;

  static uint32_t hashOf(StringRef Text);
  static std::vector<uint32_t> hashesOf(const IdentifierTable &Names);
  bool covers(const std::string &Name) const;
  /// Whether a macro of this name could change the header. It may err on the
  /// side of yes.
  bool mentions(StringRef Identifier) const;

  /// Precompiles the headers with these names, under the flags of Build.
  static SharedHeader build(Command Build, std::vector<std::string> Names,
                            const Cache &Store);
};

struct ProjectHeader;

/// A shared header, as one file is offered it.
struct Sharing {
  /// Null for a file that is parsed alone.
  std::shared_ptr<const SharedHeader> Header;
  /// What the file opens with, on top of that. It may be null.
  std::shared_ptr<const ProjectHeader> Own;
  /// The cache's keys for all that the header's fitness depends on.
  std::vector<std::string> Inputs;
  /// The names in its #includes that the file's own folders answer differently.
  std::vector<std::string> Shadowed;
};

CUDA_TIDY_FIELDS(SharedHeader::Step, Does, Subject, Body)
CUDA_TIDY_FIELDS(SharedHeader::File, Path, Steps)
CUDA_TIDY_FIELDS(SharedHeader, Asked, Spellings, Files, Forced, FinalMacros,
                 Identifiers, Precompiled, Inputs)

} // namespace clang::cudatidy
