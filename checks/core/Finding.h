// What the checks produce, as plain values that outlive the AST.

#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

namespace clang::cudatidy {

/// A run of bytes in a file. The path is absolute, with links resolved.
struct Location {
  std::string Path;
  unsigned Offset = 0;
  unsigned Length = 0;
  unsigned Line = 0;
  unsigned Column = 0;

  bool contains(const Location &Other) const {
    return Path == Other.Path && Offset <= Other.Offset &&
           Other.Offset < Offset + Length;
  }
  auto operator<=>(const Location &) const = default;
};

struct Note {
  Location Where;
  std::string Message;

  bool operator==(const Note &) const = default;
};

/// A place where the analysis gave up, and the name of the limit that it met.
struct LimitReached {
  std::string Name;
  Location Where;

  auto operator<=>(const LimitReached &) const = default;
};

struct Edit {
  std::string Path;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;

  auto operator<=>(const Edit &) const = default;
};

struct Fix {
  std::string Title;
  bool Safe = true;
  /// In order of position. No two overlap or start at the same byte.
  std::vector<Edit> Edits;

  bool operator==(const Fix &) const = default;
};

struct Finding {
  std::string Check;
  std::string Message;
  Location Where;
  std::vector<Note> Notes;
  std::optional<Fix> Remedy;
  /// Findings that share one fix have the same group. For a fix that reaches
  /// beyond the translation unit, it is the key of the claims that make it up.
  std::string Group;
  /// Set when a NOLINT comment, a filter or a baseline hides the finding.
  bool Suppressed = false;
  bool IsError = false;
};

} // namespace clang::cudatidy
