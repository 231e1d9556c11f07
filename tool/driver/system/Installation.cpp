#include "tool/driver/system/Installation.h"
#include "BuildSettings.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"

namespace clang::cudatidy {

static const std::string &program() {
  static const std::string Path =
      llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  return Path;
}

StringRef version() { return CUDA_TIDY_VERSION; }

std::string installationPrefix() { return prefixOf(program()); }

std::string installedPath(const Twine &Relative) {
  return absolutePath(("../share/cuda-tidy/" + Relative).str(),
                      llvm::sys::path::parent_path(program()));
}

std::string pageOf(StringRef Check) {
  return installedPath("checks/" + Check + ".md");
}

StringRef clangResourceDirectory() {
  // An installation has its own copy, and a build folder does not.
  static const std::string Path = llvm::sys::fs::exists(installedPath("clang"))
                                      ? installedPath("clang")
                                      : CUDA_TIDY_CLANG_RESOURCES;
  return Path;
}

/// The linker's build ID survives a reinstall, which a time stamp would not.
static std::string buildIdOf(StringRef Program) {
  const auto Object = llvm::expectedToOptional(
      llvm::object::ObjectFile::createObjectFile(Program));
  return Object ? llvm::toHex(llvm::object::getBuildID(Object->getBinary()))
                : "";
}

static std::string &stamp() {
  static std::string Stamp = buildIdOf("/proc/self/exe");
  return Stamp;
}

const std::string &buildStamp() { return stamp(); }

void shareCacheWithCommandLine() {
  stamp() = buildIdOf(
      absolutePath("cuda-tidy", llvm::sys::path::parent_path(program())));
}

std::string windowsSpellingOf(StringRef Name, StringRef Folder) {
  const std::string Known =
      spellingOnDisk(Name, installedPath("include/windows"));
  return Folder.empty() ? Known : spellingOnDisk(Known, Folder);
}

} // namespace clang::cudatidy
