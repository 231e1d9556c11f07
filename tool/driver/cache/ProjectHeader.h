// One of the project's own headers, which many files open with, precompiled on
// top of their shared header.
//
// Nothing of the user's comes before it in those files, so it means the same in
// all of them. It is still checked as a part of each.

#pragma once

#include "tool/driver/cache/SharingGuard.h"

namespace clang::cudatidy {

struct ProjectHeader {
  /// A source location, as it was while the header was built.
  using Place = uint64_t;

  struct Declaration {
    Place Where;
    uint32_t Kind;
  };

  /// Its path is empty if the header cannot be shared.
  Input Precompiled;
  std::vector<Input> Inputs;
  /// The user's files in it, and where each starts.
  std::vector<std::string> Paths;
  std::vector<Place> Starts;
  std::vector<std::array<Place, 2>> SideTests;
  /// The outermost ones in those files, in order.
  std::vector<Declaration> Declarations;
  /// The sorted hashes of the names that its parse met.
  std::vector<uint32_t> Identifiers;
  SharingGuard::Progress Guarded;
  bool HasCuda = false;

  /// Precompiles the header at Path under the flags of Build.
  static ProjectHeader build(Command Build, const std::string &Path,
                             const Sharing &Base, const Cache &Store);
  /// Makes it a part of a parse that started from it. Returns whether it could.
  bool restore(CompilerInstance &Instance, Intake &Read) const;
};

CUDA_TIDY_FIELDS(ProjectHeader::Declaration, Where, Kind)
CUDA_TIDY_FIELDS(ProjectHeader, Precompiled, Inputs, Paths, Starts, SideTests,
                 Declarations, Identifiers, Guarded, HasCuda)

} // namespace clang::cudatidy
