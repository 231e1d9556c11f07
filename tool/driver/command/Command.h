// The Clang command that reads a file as its own compiler would.

#pragma once

#include "tool/driver/command/BuildFlags.h"
#include "tool/driver/command/Toolkit.h"
#include <map>

namespace clang::cudatidy {

/// How much of the system headers is parsed.
enum class Depth : uint8_t {
  /// Their declarations, and only those function bodies that these need.
  Declarations,
  Everything,
};

struct Command {
  std::string Directory;
  std::string File;
  bool IsCuda = true;
  /// The flags that decide what the system headers mean.
  std::vector<std::string> SystemFlags;
  /// The rest, which files may differ in and still share those headers.
  std::vector<std::string> Macros;
  std::vector<std::string> IncludeDirs;
  std::vector<std::string> QuoteDirs;
  std::vector<std::string> ForcedIncludes;
  bool IsDeviceSide = false;
  /// Folders that are searched after the system's, and the names in them that
  /// are the user's own all the same.
  std::vector<std::string> LateDirs;
  std::vector<std::string> LateNames;

  /// Makes a folder one of a library, which comes before the other such ones.
  void addLibrary(const std::string &Folder);
  /// Allows what Visual Studio allows, and supplies its commonest headers.
  void readAsOnWindows();
  bool isForWindows() const {
    return llvm::is_contained(SystemFlags, "-fms-extensions");
  }
  /// The folders of the toolkit and of other libraries.
  std::vector<StringRef> libraryDirs() const;
  /// Whether a -D or a -U names this macro.
  bool sets(StringRef Macro) const;

  /// The whole command line, from the compiler's name to the file's.
  std::vector<std::string> arguments() const;
};

/// The environment variables that add include folders, as -I and as -isystem
/// do. A command spells them out, so that they count wherever flags do.
constexpr const char *IncludeVariable = "CPATH";
constexpr const char *SystemIncludeVariable = "CPLUS_INCLUDE_PATH";

/// Whether a folder holds CUDA's or Thrust's headers, as a vendored copy does.
bool holdsLibrary(const std::string &Folder);

/// Which of nvcc's two readings of a CUDA file to follow.
enum class Pass : uint8_t { Host, Device };

class Translator {
public:
  /// With an empty CudaPath, the toolkit is searched for.
  explicit Translator(std::string CudaPath) : CudaPath(std::move(CudaPath)) {}

  Expected<Command> translate(StringRef File, const BuildFlags &Flags,
                              Pass Read = Pass::Host);

private:
  struct Headers {
    Toolkit Cuda;
    std::vector<std::string> LibraryFlags;
  };

  std::string CudaPath;
  std::map<std::pair<std::string, std::string>, Headers> Toolkits;
};

} // namespace clang::cudatidy
