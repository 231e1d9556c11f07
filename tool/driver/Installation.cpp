#include "tool/driver/Installation.h"
#include "BuildSettings.h"
#include "tool/driver/Paths.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"

namespace clang::cudatidy {

static const std::string &program() {
  static const std::string Path =
      llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  return Path;
}

StringRef version() { return CUDA_TIDY_VERSION; }

std::string installedPath(const Twine &Relative) {
  return absolutePath(("../share/cuda-tidy/" + Relative).str(),
                      llvm::sys::path::parent_path(program()));
}

StringRef clangResourceDirectory() { return CUDA_TIDY_CLANG_RESOURCES; }

const std::string &buildStamp() {
  // The linker's build ID survives a reinstall, which a time stamp would not.
  static const std::string Stamp = llvm::toHex(llvm::object::getBuildID(
      llvm::cantFail(
          llvm::object::ObjectFile::createObjectFile("/proc/self/exe"))
          .getBinary()));
  return Stamp;
}

} // namespace clang::cudatidy
