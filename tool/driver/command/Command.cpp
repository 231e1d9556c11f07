#include "tool/driver/command/Command.h"
#include "tool/driver/command/StandardLibrary.h"
#include "tool/driver/system/Installation.h"
#include "tool/driver/system/Paths.h"
#include "clang/Basic/LangStandard.h"
#include <set>

namespace clang::cudatidy {

std::vector<std::string> Command::arguments() const {
  std::vector<std::string> Words{"clang++"};
  llvm::append_range(Words, SystemFlags);
  llvm::append_range(Words, Macros);
  for (const std::string &Folder : QuoteDirs)
    Words.push_back("-iquote" + Folder);
  for (const std::string &Folder : IncludeDirs)
    Words.push_back("-I" + Folder);
  for (const std::string &Folder : LateDirs)
    Words.push_back("-idirafter" + Folder);
  for (const std::string &Name : LateNames)
    Words.push_back("--no-system-header-prefix=" + Name);
  for (const std::string &Header : ForcedIncludes)
    llvm::append_values(Words, "-include", Header);
  llvm::append_values(Words, "-fsyntax-only", File);
  return Words;
}

void Command::addLibrary(const std::string &Folder) {
  llvm::erase(IncludeDirs, Folder);
  llvm::erase(QuoteDirs, Folder);
  // The tool's own stand-ins stay in front.
  const std::string Own = "-isystem" + installedPath("");
  if (!llvm::is_contained(SystemFlags, "-isystem" + Folder))
    SystemFlags.insert(llvm::find_if(SystemFlags,
                                     [&](StringRef Flag) {
                                       return Flag.starts_with("-isystem") &&
                                              !Flag.starts_with(Own);
                                     }),
                       "-isystem" + Folder);
}

void Command::readAsOnWindows() {
  const std::string Folder = installedPath("include/windows");
  if (!llvm::is_contained(libraryDirs(), Folder))
    llvm::append_values(SystemFlags, "-fms-extensions", "-isystem" + Folder,
                        "-include", Folder + "/cuda_tidy_msvc_prelude.h");
}

std::vector<StringRef> Command::libraryDirs() const {
  std::vector<StringRef> Folders;
  for (StringRef Flag : SystemFlags)
    if (Flag.consume_front("-isystem"))
      Folders.push_back(Flag);
  return Folders;
}

bool Command::sets(StringRef Macro) const {
  return llvm::any_of(Macros, [&](StringRef Flag) {
    return Flag.drop_front(2).split('=').first == Macro;
  });
}

bool holdsLibrary(const std::string &Folder) {
  return llvm::any_of(std::array{"/cuda_runtime_api.h", "/thrust/version.h",
                                 "/cub/version.cuh", "/cuda/std/version"},
                      [&](const char *Header) {
                        return llvm::sys::fs::exists(Folder + Header);
                      });
}

static std::vector<std::string> foldersIn(const char *Variable) {
  std::vector<std::string> Folders;
  if (const StringRef List = getenv(Variable); !List.empty())
    for (const StringRef Folder : llvm::split(List, ':'))
      Folders.push_back(absolutePath(Folder.empty() ? "." : Folder));
  return Folders;
}

static std::string standardFor(StringRef Asked, const Toolkit &Cuda) {
  const LangStandard *Known = LangStandard::getLangStandardForName(Asked);
  // CCCL 3, which comes with CUDA 13, needs C++17.
  const bool Suits = Known && Known->isCPlusPlus11() &&
                     (Cuda.Major < 13 || Known->isCPlusPlus17());
  // nvcc always has GNU's extensions.
  return "-std=gnu++" + (Suits ? Asked.split("++").second.str() : "17");
}

/// The GPUs compiled for, in ascending order: 900 and "a" for sm_90a.
static std::set<std::pair<unsigned, StringRef>>
architecturesOf(const BuildFlags &Flags, const Toolkit &Cuda) {
  const std::pair Release(Cuda.Major, Cuda.Minor);
  std::set<std::pair<unsigned, StringRef>> Found;
  for (StringRef Name : Flags.Architectures)
    if (Name == "all")
      Found.insert({{750, ""},
                    {800, ""},
                    {900, ""},
                    {Release >= std::pair(12U, 9U)   ? 1210
                     : Release >= std::pair(12U, 8U) ? 1200
                                                     : 900,
                     ""}});
    else if (unsigned Number = 0; !Name.consumeInteger(10, Number))
      Found.emplace(Number * 10, Name);
  // Also for -arch=native. Most code has no branch that this one misses.
  if (Found.empty())
    Found.emplace(800, "");
  return Found;
}

static void addDeviceFlags(unsigned Number, StringRef Suffix,
                           std::vector<std::string> &Flags) {
  // Clang may not know the GPU, and only the macros bear on parsing.
  llvm::append_values(Flags, "--cuda-device-only", "--offload-arch=sm_80",
                      "--cuda-feature=+ptx80", "-U__CUDA_ARCH__",
                      llvm::formatv("-D__CUDA_ARCH__={0}", Number));
  if (!Suffix.empty())
    Flags.push_back(
        llvm::formatv("-D__CUDA_ARCH_FAMILY_SPECIFIC__={0}", Number));
  if (Suffix == "a")
    llvm::append_values(
        Flags, llvm::formatv("-D__CUDA_ARCH_SPECIFIC__={0}", Number),
        llvm::formatv("-D__CUDA_ARCH_FEAT_SM{0}_ALL", Number / 10));
}

static void addCudaFlags(const Toolkit &Cuda, const BuildFlags &Asked,
                         Command &Made) {
  std::vector<std::string> &Flags = Made.SystemFlags;
  const auto Targets = architecturesOf(Asked, Cuda);
  if (Made.IsDeviceSide)
    addDeviceFlags(Targets.rbegin()->first, Targets.rbegin()->second, Flags);
  else
    Flags.emplace_back("--cuda-host-only");
  // Clang's own search knows fewer layouts, so the prelude includes CUDA.
  // -fgpu-rdc lets a kernel launch another. The version only picks the function
  // behind <<< >>>, and for one that Clang does not know it picks CUDA 8's.
  llvm::append_values(Flags, "--cuda-path=" + Cuda.Root, "-nocudainc",
                      "-nocudalib", "-fgpu-rdc", "-Xclang",
                      "-target-sdk-version=12.0",
                      "-isystem" + installedPath("include/overrides"),
                      "-include", installedPath("include/cuda_tidy_prelude.h"));

  llvm::SetVector<unsigned> Numbers;
  Numbers.insert_range(llvm::make_first_range(Targets));
  Flags.push_back(
      llvm::formatv("-D__CUDA_ARCH_LIST__={0:$[,]}",
                    llvm::make_range(Numbers.begin(), Numbers.end())));
}

Expected<Command> Translator::translate(StringRef File, const BuildFlags &Flags,
                                        Pass Read) {
  const std::pair Hints(CudaPath.empty() ? Flags.CudaPath : CudaPath,
                        Flags.Nvcc);
  if (!Toolkits.contains(Hints)) {
    Expected<Toolkit> Found = findToolkit(Hints.first, Hints.second);
    if (!Found)
      return Found.takeError();
    Toolkits[Hints] = {*Found, standardLibraryFlags(*Found)};
  }
  const auto &[Cuda, LibraryFlags] = Toolkits[Hints];

  Command Made{Flags.Directory, File.str(),
               Flags.IsCuda.value_or(!llvm::is_contained(
                   {".cpp", ".cc", ".cxx", ".c++", ".C", ".c"},
                   llvm::sys::path::extension(File)))};
  Made.SystemFlags = {Made.IsCuda ? "-xcuda" : "-xc++",
                      standardFor(Flags.Standard, Cuda), "-Wno-everything",
                      "-ferror-limit=0"};
  Made.IsDeviceSide = Read == Pass::Device;
  if (Made.IsCuda || Flags.IsNvcc)
    llvm::append_values(
        Made.SystemFlags,
        llvm::formatv("-D__CUDACC_VER_MAJOR__={0}", Cuda.Major),
        llvm::formatv("-D__CUDACC_VER_MINOR__={0}", Cuda.Minor));
  if (Made.IsCuda)
    addCudaFlags(Cuda, Flags, Made);
  else if (Flags.IsNvcc)
    llvm::append_values(Made.SystemFlags, "-include",
                        installedPath("include/cuda_tidy_host_prelude.h"));
  // A strict standard keeps GNU's extensions, but leaves these names free.
  if (Flags.Standard.starts_with("c++"))
    llvm::append_values(Made.SystemFlags, "-Ulinux", "-Uunix");
  if (llvm::none_of(Flags.Others, [](StringRef Flag) {
        return Flag.starts_with("--gcc-") || Flag.starts_with("--sysroot");
      }))
    llvm::append_range(Made.SystemFlags, LibraryFlags);
  llvm::append_range(Made.SystemFlags, Flags.Others);

  llvm::SetVector<StringRef> SystemDirs;
  const std::vector<std::string> Ambient = foldersIn(IncludeVariable);
  const std::vector<std::string> AmbientSystem =
      foldersIn(SystemIncludeVariable);
  for (const std::string &Folder :
       llvm::concat<const std::string>(Flags.IncludeDirs, Ambient)) {
    if (holdsLibrary(Folder))
      SystemDirs.insert(Folder);
    else if (Folder != "/usr/local/include")
      Made.IncludeDirs.push_back(Folder);
  }
  SystemDirs.insert_range(Flags.SystemDirs);
  SystemDirs.insert_range(Cuda.IncludeDirs);
  SystemDirs.insert_range(AmbientSystem);
  for (const StringRef Folder : SystemDirs)
    if (Folder != "/usr/include")
      Made.SystemFlags.push_back("-isystem" + Folder.str());
  llvm::erase(Made.IncludeDirs, "/usr/include");

  Made.Macros = Flags.Macros;
  Made.QuoteDirs = Flags.QuoteDirs;
  Made.ForcedIncludes = Flags.ForcedIncludes;
  return Made;
}

} // namespace clang::cudatidy
