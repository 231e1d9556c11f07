// Makes the command for a file from what its build says, and what it leaves
// out.

#pragma once

#include "clang-tidy/ClangTidyOptions.h"
#include "tool/driver/project/guesses/HeaderSearch.h"
#include "tool/driver/project/guesses/Libraries.h"
#include "clang/Tooling/CompilationDatabase.h"

namespace clang::cudatidy {

/// The flags of Entry, which may be another file's, or else the Given ones,
/// with the arguments that the options add and remove.
Expected<BuildFlags> flagsFor(StringRef File,
                              const tooling::CompileCommand *Entry,
                              ArrayRef<std::string> Given,
                              const tidy::ClangTidyOptions &Options);

class CommandMaker {
public:
  /// Named are the folders that the user asked to have checked.
  explicit CommandMaker(std::string CudaPath,
                        std::vector<std::string> Named = {})
      : Clang(std::move(CudaPath)), Outside(std::move(Named)) {}

  struct Order {
    StringRef File;
    BuildFlags Flags;
    /// Where to look for what the flags leave out. Empty if they are whole.
    std::string Root;
    /// A regex for the headers of libraries that are to be analysed, if any.
    std::string Wanted;
    Pass Read = Pass::Host;
  };

  Expected<Command> make(Order Asked, IncludeScan &Scan);

private:
  Translator Clang;
  HeaderSearch Headers;
  Libraries Outside;
};

} // namespace clang::cudatidy
