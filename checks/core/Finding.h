// What the checks produce, as plain values that outlive the AST.

#pragma once

#include <algorithm>
#include <compare>
#include <memory>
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

/// In order of position. No two overlap or start at the same byte. A thousand
/// findings may share one fix of a thousand edits, so copies share the list.
struct EditList {
  std::shared_ptr<const std::vector<Edit>> Shared =
      std::make_shared<std::vector<Edit>>();

  operator const std::vector<Edit> &() const { return *Shared; }
  auto begin() const { return Shared->begin(); }
  auto end() const { return Shared->end(); }
  bool empty() const { return Shared->empty(); }
  /// The files that change, once each.
  std::vector<std::string> paths() const {
    std::vector<std::string> Paths;
    for (auto At = begin(); At != end();
         At = std::ranges::upper_bound(At, end(), At->Path, {}, &Edit::Path))
      Paths.push_back(At->Path);
    return Paths;
  }

  std::strong_ordering operator<=>(const EditList &Other) const {
    return Shared == Other.Shared ? std::strong_ordering::equal
                                  : *Shared <=> *Other.Shared;
  }
  bool operator==(const EditList &Other) const {
    return std::is_eq(*this <=> Other);
  }
};

struct Fix {
  std::string Title;
  bool Safe = true;
  EditList Edits;

  bool operator==(const Fix &) const = default;
};

/// A launch with which a kernel shows a fault.
struct Witness {
  /// Along x, y and z.
  using Triple = std::vector<int64_t>;
  struct Number {
    std::string Name;
    int64_t Amount = 0;
  };
  struct Thread {
    Triple BlockIndex;
    Triple ThreadIndex;
  };

  std::string Kernel;
  Triple Grid;
  Triple Block;
  std::optional<int64_t> SharedBytes;
  /// Those that are left out are not known, or make no difference.
  std::vector<Number> Arguments;
  /// The bytes behind each pointer.
  std::vector<Number> Buffers;
  std::vector<Thread> Threads;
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
  std::optional<Witness> Shown;
  /// What the harness needs to launch the kernel, as JSON, or else empty.
  std::string Replay;
};

} // namespace clang::cudatidy
