// Finds a CUDA toolkit by looking at files. It never runs nvcc.

#pragma once

#include "clang/Basic/LLVM.h"
#include "llvm/Support/Error.h"

namespace clang::cudatidy {

struct Toolkit {
  std::string Root;
  /// What nvcc searches by itself: the runtime's headers, and CCCL's.
  std::vector<std::string> IncludeDirs;
  unsigned Major = 0;
  unsigned Minor = 0;
};

/// The toolkit at Chosen, if the user chose one. Otherwise that of Compiler, an
/// nvcc from a compile command, or else the first that the system has.
Expected<Toolkit> findToolkit(StringRef Chosen, StringRef Compiler);

/// Where a user with no toolkit is told to put its headers.
std::string fetchedToolkitFolder();

/// Whether a name in an #include is that of CUDA, Thrust or one of their kin.
bool isCudaHeader(StringRef Name);
bool isTorchHeader(StringRef Name);

} // namespace clang::cudatidy
