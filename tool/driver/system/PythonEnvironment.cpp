#include "tool/driver/system/PythonEnvironment.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Support/Program.h"

namespace clang::cudatidy {

/// A setting in the pyvenv.cfg of a virtual environment.
static std::string settingOf(StringRef Prefix, StringRef Name) {
  const std::string Text = peekAt(Prefix + "/pyvenv.cfg");
  for (const StringRef Line : llvm::split(Text, '\n'))
    if (const auto [Key, Value] = Line.split('='); Key.trim() == Name)
      return Value.trim().str();
  return "";
}

/// The folders such as `python3.12` in one, the newest first.
static std::vector<std::string> pythonsIn(const std::string &Folder) {
  std::vector<std::string> Found;
  for (const std::string &Name : newestFirstIn(Folder))
    if (Name.starts_with("python3"))
      Found.push_back(llvm::formatv("{0}/{1}", Folder, Name));
  return Found;
}

PythonEnvironment::PythonEnvironment(std::string Folder)
    : Prefix(std::move(Folder)) {
  const std::string Home = settingOf(Prefix, "home");
  Base = Home.empty() ? Prefix : absolutePath("..", Home);
}

PythonEnvironment PythonEnvironment::active() {
  for (const char *Variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (const StringRef Folder = getenv(Variable); !Folder.empty())
      return PythonEnvironment(Folder.str());
  // In a virtual environment it is a link, which must not be followed.
  const auto Python = llvm::sys::findProgramByName("python3");
  return PythonEnvironment(
      Python ? absolutePath("..", llvm::sys::path::parent_path(*Python))
             : "/usr");
}

std::vector<std::string> PythonEnvironment::packageFolders() const {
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
      for (const std::string &Version : pythonsIn(Each + Lib))
        llvm::append_values(Folders, Version + "/site-packages",
                            Version + "/dist-packages");
  return Folders;
}

std::vector<std::string> PythonEnvironment::headerFolders() const {
  return pythonsIn(Base + "/include");
}

} // namespace clang::cudatidy
