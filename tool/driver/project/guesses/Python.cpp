#include "tool/driver/project/guesses/Python.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Support/Program.h"

namespace clang::cudatidy {

namespace fs = llvm::sys::fs;

/// A setting in the pyvenv.cfg of a virtual environment.
static std::string settingOf(StringRef Prefix, StringRef Name) {
  const std::string Text = peekAt(Prefix + "/pyvenv.cfg");
  for (const StringRef Line : llvm::split(Text, '\n'))
    if (const auto [Key, Value] = Line.split('='); Key.trim() == Name)
      return Value.trim().str();
  return "";
}

static std::string activePrefix() {
  for (const char *Variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (const StringRef Prefix = getenv(Variable); !Prefix.empty())
      return Prefix.str();
  // In a virtual environment it is a link, which must not be followed.
  const auto Python = llvm::sys::findProgramByName("python3");
  return Python ? absolutePath("..", llvm::sys::path::parent_path(*Python))
                : "/usr";
}

/// The folders such as `python3.12` in one, the newest first.
static std::vector<std::string> versionsIn(const std::string &Folder) {
  std::vector<std::string> Found;
  for (const std::string &Name : namesInFolder(Folder))
    if (Name.starts_with("python3"))
      Found.push_back(llvm::formatv("{0}/{1}", Folder, Name));
  llvm::sort(Found, [](StringRef Left, StringRef Right) {
    return Left.compare_numeric(Right) > 0;
  });
  return Found;
}

/// Where Python looks for packages, in its order.
static std::vector<std::string> packageFolders(const std::string &Prefix,
                                               const std::string &Base) {
  std::vector<std::string> Folders;
  if (const StringRef Path = getenv("PYTHONPATH"); !Path.empty())
    for (const StringRef Folder : llvm::split(Path, ':'))
      Folders.push_back(Folder.str());
  std::vector<std::string> Prefixes{Prefix};
  if (Base == Prefix ||
      settingOf(Prefix, "include-system-site-packages") == "true")
    llvm::append_values(Prefixes, StringRef(getenv("HOME")).str() + "/.local",
                        Base + "/local", Base);
  for (const std::string &Each : Prefixes)
    for (const char *Lib : {"/lib", "/lib64"})
      for (const std::string &Version : versionsIn(Each + Lib))
        llvm::append_values(Folders, Version + "/site-packages",
                            Version + "/dist-packages");
  return Folders;
}

/// The include folders of an extension. There are none without PyTorch.
static std::vector<std::string> findTorch() {
  const std::string Prefix = activePrefix();
  const std::string Home = settingOf(Prefix, "home");
  const std::string Base = Home.empty() ? Prefix : absolutePath("..", Home);
  const std::vector<std::string> Packages = packageFolders(Prefix, Base);
  std::vector<std::string> Found;
  // conda keeps the headers of its packages in the environment's own folder.
  auto Add = [&](StringRef Package, StringRef Header) {
    std::vector<std::string> Places;
    Places.reserve(Packages.size() + 1);
    for (const std::string &Folder : Packages)
      Places.push_back(llvm::formatv("{0}/{1}/include", Folder, Package));
    Places.push_back(Prefix + "/include");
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
  llvm::append_range(Found,
                     ArrayRef(versionsIn(Base + "/include")).take_front());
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
