// A quick look at what a file includes, without preprocessing it.
//
// It follows every branch of every #if and no computed include, so it is good
// for planning work and never decides a finding.

#pragma once

#include "tool/driver/command/Command.h"
#include "llvm/ADT/SetVector.h"

namespace clang::cudatidy {

struct Includes {
  /// The file itself, and the user's headers that it reaches.
  std::vector<std::string> UserFiles;
  /// The names of the other headers, as written, in the order first met.
  std::vector<std::string> Others;
  /// Whether any of the user's files reads differently on the device side.
  bool TestsSide = false;
  /// Whether any of them names CUDA, whose header a library may bring in.
  bool NamesCuda = false;

  bool useCuda() const {
    return NamesCuda || llvm::any_of(Others, isCudaHeader);
  }
};

class IncludeScan {
public:
  struct Directive {
    std::string Name;
    bool IsQuoted;
    /// The macro that the innermost #if around it asks for, if that is all.
    std::string Switch;
    /// Whether an #if around it asks which system or compiler this is.
    bool IsForOneSystem = false;
  };

  struct Lookup {
    const Directive &Include;
    /// The folder of the file that wants the header.
    StringRef From;
    /// The first of the user's folders that has it. Empty if none has.
    std::string Supplier;
  };

  /// A file whose first act, after its guard, is to include the next one.
  struct Opening {
    std::string Path;
    /// The macro of its include guard, if it has one.
    std::string Guard;
  };

  /// The file itself, the user's header that it opens with, and so on inwards.
  std::vector<Opening> openingOf(const Command &Build);
  /// Watch hears of each lookup. It may change the folders of Build.
  Includes of(const Command &Build,
              llvm::function_ref<void(const Lookup &)> Watch = {});
  ArrayRef<Directive> directivesIn(const std::string &File) {
    return outlineOf(File).Directives;
  }
  /// Whether a file has an `#include MACRO`.
  bool computesInclude(const std::string &File) {
    return outlineOf(File).ComputesInclude;
  }

private:
  struct Outline {
    std::vector<Directive> Directives;
    bool TestsSide = false;
    bool NamesCuda = false;
    bool ComputesInclude = false;
    /// Set if nothing but this guard, or none, is before the first directive.
    std::optional<std::string> OpensUnder;
  };

  const Outline &outlineOf(const std::string &File);
  /// The folder that has a header, and the header's path. Empty if none has.
  std::pair<StringRef, StringRef> resolve(const Directive &Include,
                                          StringRef From, const Command &Build);

  std::map<std::string, Outline> Outlines;
  llvm::StringMap<std::string> Candidates;
};

} // namespace clang::cudatidy
