// A file's lines, described in ways that outlast edits to other lines.

#pragma once

#include "tool/driver/parse/Analysis.h"
#include "tool/driver/system/Files.h"
#include <list>

namespace clang::cudatidy {

class SourceText {
public:
  struct Line {
    /// Without the line end or a byte order mark.
    StringRef Text;
    /// The nearest line at or above this one that starts with a name in the
    /// first column. As a rule, that is the head of its function.
    StringRef Heading;
    /// How many lines above have the same code.
    unsigned Repeat;
  };

  struct Position {
    /// Both are counted from 1. Columns are in UTF-16 code units.
    unsigned Line;
    unsigned Column;
  };

  /// Bytes must outlive this.
  explicit SourceText(StringRef Bytes);

  StringRef bytes() const { return Bytes; }
  const Line &lineAt(unsigned Offset) const;
  /// The part of the line that comes before Offset.
  StringRef startOfLine(unsigned Offset) const;
  Position positionOf(unsigned Offset) const;

private:
  StringRef Bytes;
  std::vector<Line> Lines;
};

/// Reads each file once.
class Sources {
public:
  /// Texts take the place of the files on disk, and must outlive this.
  explicit Sources(const Overlay *Texts = nullptr) : Texts(Texts) {}

  /// Empty if the file cannot be read.
  const SourceText &of(StringRef Path);

private:
  const Overlay *Texts;
  std::list<std::string> Buffers;
  llvm::StringMap<SourceText> Known;
};

/// A line without its comment, and with single spaces.
std::string codeOf(StringRef Line);
/// The same without any space, to compare lines however they are laid out.
std::string essenceOf(StringRef Line);

/// Valid UTF-8 without control characters, which could drive a terminal.
std::string printable(StringRef Text);

} // namespace clang::cudatidy
