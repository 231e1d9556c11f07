// The compile commands of a build, whichever compilers they name.

#pragma once

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace clang::cudatidy {

class Database {
public:
  /// Reads the file at Path, or the one in that folder.
  static Expected<Database> load(StringRef Path);
  /// Reads the commands in a saved log of a build.
  static Expected<Database> fromLog(StringRef Path);
  /// The database in a folder above File, or in such a folder's `build`.
  static std::optional<std::string> findFor(StringRef File);

  /// Takes the entries of a database that was read elsewhere.
  void assign(std::vector<tooling::CompileCommand> Listed);

  const std::string &path() const { return Path; }
  /// In order of file name. Every name is absolute, with links resolved.
  ArrayRef<tooling::CompileCommand> entries() const { return Entries; }
  ArrayRef<tooling::CompileCommand> entriesFor(StringRef File) const;
  /// The entry whose flags best suit a file that is not listed, if any.
  const tooling::CompileCommand *nearestTo(StringRef File) const;

private:
  std::string Path;
  std::vector<tooling::CompileCommand> Entries;
};

} // namespace clang::cudatidy
