#include "tool/driver/command/StandardLibrary.h"
#include "tool/driver/system/Installation.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

namespace clang::cudatidy {

namespace {
struct Gcc {
  std::string Folder;
  /// Where conda keeps the C library that goes with it.
  std::string Sysroot;
  bool HasHeaders;
};
} // namespace

/// Those for this machine, the newest first.
static std::vector<Gcc> gccsIn(const std::string &Prefix) {
  using llvm::sys::fs::exists;
  const std::string Processor =
      StringRef(llvm::sys::getProcessTriple()).split('-').first.str();
  std::vector<Gcc> Found;
  for (const char *Lib : {"/lib/gcc", "/lib64/gcc"})
    for (const std::string &Triple : namesInFolder(Prefix + Lib)) {
      if (!Triple.starts_with(Processor) ||
          !StringRef(Triple).contains("linux"))
        continue;
      const std::string Versions =
          llvm::formatv("{0}{1}/{2}", Prefix, Lib, Triple);
      for (const std::string &Version : newestFirstIn(Versions))
        if (const std::string Folder =
                llvm::formatv("{0}/{1}", Versions, Version);
            exists(Folder + "/crtbegin.o"))
          Found.push_back(
              {Folder, llvm::formatv("{0}/{1}/sysroot", Prefix, Triple),
               exists(Folder + "/include/c++") ||
                   exists(Twine(Prefix) + "/include/c++/" + Version)});
    }
  return Found;
}

std::vector<std::string> standardLibraryFlags(const Toolkit &Cuda) {
  // Clang takes the newest, which on Ubuntu is often one without C++.
  if (const std::vector<Gcc> System = gccsIn("/usr");
      !System.empty() && System.front().HasHeaders)
    return {};

  std::vector<std::string> Prefixes{"/usr"};
  if (const auto Compiler = llvm::sys::findProgramByName("g++"))
    Prefixes.push_back(prefixOf(*Compiler));
  if (const StringRef Active = getenv("CONDA_PREFIX"); !Active.empty())
    Prefixes.push_back(Active.str());
  // Above Clang's headers lies the installation, or the toolchain of a build.
  llvm::append_values(Prefixes, Cuda.Root,
                      absolutePath("../../..", clangResourceDirectory()),
                      fetchedToolkitFolder());
  for (const std::string &Prefix : Prefixes)
    for (const Gcc &Each : gccsIn(Prefix)) {
      if (!Each.HasHeaders)
        continue;
      std::vector<std::string> Flags{"--gcc-install-dir=" + Each.Folder};
      if (llvm::sys::fs::is_directory(Each.Sysroot))
        Flags.push_back("--sysroot=" + Each.Sysroot);
      return Flags;
    }
  return {};
}

} // namespace clang::cudatidy
