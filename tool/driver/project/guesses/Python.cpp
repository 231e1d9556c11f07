#include "tool/driver/project/guesses/Python.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"
#include "tool/driver/system/PythonEnvironment.h"

namespace clang::cudatidy {

namespace fs = llvm::sys::fs;

/// The include folders of an extension. There are none without PyTorch.
static std::vector<std::string> findTorch() {
  const PythonEnvironment Active = PythonEnvironment::active();
  const std::vector<std::string> Packages = Active.packageFolders();
  std::vector<std::string> Found;
  // conda keeps the headers of its packages in the environment's own folder.
  auto Add = [&](StringRef Package, StringRef Header) {
    std::vector<std::string> Places;
    Places.reserve(Packages.size() + 1);
    for (const std::string &Folder : Packages)
      Places.push_back(llvm::formatv("{0}/{1}/include", Folder, Package));
    Places.push_back(Active.Prefix + "/include");
    const auto Place = llvm::find_if(Places, [&](const std::string &Each) {
      return fs::exists(Each + "/" + Header);
    });
    if (Place != Places.end())
      Found.push_back(absolutePath(*Place));
    return Place != Places.end();
  };
  if (!Add("torch", "ATen/ATen.h"))
    return {};
  Found.push_back(Found.front() + "/torch/csrc/api/include");
  if (!fs::exists(Found.front() + "/pybind11"))
    Add("pybind11", "pybind11/pybind11.h");
  llvm::append_range(Found, ArrayRef(Active.headerFolders()).take_front());
  llvm::erase(Found, "/usr/include");
  return Found;
}

/// PyTorch turns these off, unless an extension turns them on again.
static void switchOffHalfOperators(Command &Build) {
  std::string Script;
  for (const StringRef Folder : foldersAbove(Build.File))
    if (Script.empty())
      Script = peekAt(Folder + "/setup.py");
  for (const StringRef Kind : {"HALF_OPERATORS", "HALF_CONVERSIONS",
                               "BFLOAT16_CONVERSIONS", "HALF2_OPERATORS"})
    if (const std::string Macro = llvm::formatv("__CUDA_NO_{0}__", Kind);
        !Build.sets(Macro) && !StringRef(Script).contains("-U" + Macro))
      Build.Macros.push_back("-D" + Macro);
}

void addInstalledTorch(Command &Build, IncludeScan &Scan) {
  static const std::vector<std::string> Folders = findTorch();
  if (Folders.empty() || llvm::none_of(Scan.of(Build).Others, isTorchHeader) ||
      llvm::any_of(Build.libraryDirs(), [](StringRef Folder) {
        return fs::exists(Folder + "/ATen");
      }))
    return;
  // Last, since conda's folder may hold anything.
  for (const std::string &Folder : Folders)
    Build.SystemFlags.push_back("-isystem" + Folder);
  if (!Build.sets("TORCH_EXTENSION_NAME"))
    Build.Macros.emplace_back("-DTORCH_EXTENSION_NAME=extension");
  // A build for the CPU has every header but this one, which only sets macros.
  if (!fs::exists(Folders.front() + "/c10/cuda/impl/cuda_cmake_macros.h"))
    Build.SystemFlags.emplace_back("-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE");
  if (Build.IsCuda) {
    Build.Macros.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
    switchOffHalfOperators(Build);
  }
}

} // namespace clang::cudatidy
