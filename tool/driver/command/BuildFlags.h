// What a compile command says about how its file is read.
//
// Only flags that are known to be harmless are kept, so a command can neither
// load code into the tool nor make it write a file.

#pragma once

#include "clang/Basic/LLVM.h"
#include "llvm/Support/Error.h"

namespace clang::cudatidy {

/// Stands for GCC's -fpermissive, which Clang lacks.
constexpr llvm::StringLiteral PermissiveMacro = "CUDA_TIDY_PERMISSIVE";

struct BuildFlags {
  /// Where the command runs. Every path below is absolute.
  std::string Directory;
  /// The nvcc that the command runs, or the toolkit that it names.
  std::string Nvcc;
  std::string CudaPath;
  /// Set where the command overrides the file's extension.
  std::optional<bool> IsCuda;
  std::string Standard;
  /// The -D and -U flags, in order.
  std::vector<std::string> Macros;
  std::vector<std::string> IncludeDirs;
  std::vector<std::string> QuoteDirs;
  std::vector<std::string> SystemDirs;
  std::vector<std::string> ForcedIncludes;
  /// The GPUs compiled for, such as "90a", or "all".
  std::vector<std::string> Architectures;
  /// Flags that Clang takes as they are.
  std::vector<std::string> Others;
  /// Whether the command is nvcc's, and not a host compiler's.
  bool IsNvcc = false;

  /// Reads a whole command, which may start with a launcher such as ccache.
  llvm::Error readCommand(ArrayRef<std::string> Words);
  /// Reads nvcc's flags. The rest are taken for the host compiler's.
  llvm::Error readNvcc(ArrayRef<std::string> Arguments, unsigned Depth = 0);
  /// The same, between the flags that nvcc takes from the environment.
  llvm::Error readNvccCommand(ArrayRef<std::string> Arguments);
  /// Reads the flags of GCC or Clang.
  llvm::Error readHost(ArrayRef<std::string> Arguments);
};

} // namespace clang::cudatidy
