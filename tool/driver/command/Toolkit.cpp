#include "tool/driver/command/Toolkit.h"
#include "tool/driver/system/Installation.h"
#include "tool/driver/system/Paths.h"
#include "tool/driver/system/PythonEnvironment.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace clang::cudatidy {

static std::optional<Toolkit> toolkitAt(StringRef Root) {
  // Conda keeps the headers only under targets.
  for (const StringRef Layout :
       {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include",
        "targets/aarch64-linux/include"}) {
    const std::string Headers = absolutePath(Layout, Root);
    const auto Api =
        llvm::MemoryBuffer::getFile(Headers + "/cuda_runtime_api.h");
    unsigned Version = 0;
    if (!Api || (*Api)
                    ->getBuffer()
                    .split("#define CUDART_VERSION")
                    .second.ltrim()
                    .take_while(llvm::isDigit)
                    .getAsInteger(10, Version))
      continue;
    Toolkit Found{absolutePath(Root), {}, Version / 1000, Version % 1000 / 10};
    // Naming /usr/include would put it before the C++ library's headers.
    if (Headers != "/usr/include")
      Found.IncludeDirs.push_back(Headers);
    if (llvm::sys::fs::is_directory(Headers + "/cccl"))
      Found.IncludeDirs.push_back(Headers + "/cccl");
    return Found;
  }
  return std::nullopt;
}

/// The toolkit that NVIDIA's wheels make up in a folder of Python's packages.
static std::optional<Toolkit> toolkitOfWheels(const std::string &Packages) {
  // CUDA 13 has one folder, and CUDA 12 has one for each wheel.
  const std::string Wheels = Packages + "/nvidia/";
  for (const StringRef Runtime : {"cu13", "cuda_runtime"}) {
    std::optional<Toolkit> Found = toolkitAt(Wheels + Runtime.str());
    if (!Found)
      continue;
    for (const std::string &Name : namesInFolder(Wheels))
      if (const std::string Headers = Wheels + Name + "/include";
          Name != Runtime && llvm::sys::fs::is_directory(Headers) &&
          (Runtime == "cu13" ? Name == "cudnn" || Name == "nccl"
                             : Name != "cu13"))
        Found->IncludeDirs.push_back(absolutePath(Headers));
    auto Has = [&](StringRef Header) {
      return llvm::any_of(Found->IncludeDirs, [&](StringRef Folder) {
        return llvm::sys::fs::exists(Folder + "/" + Header);
      });
    };
    // PyTorch installs the runtime's wheel without these two.
    if (Has("crt/host_config.h") && Has("thrust/version.h"))
      return Found;
  }
  return std::nullopt;
}

std::string fetchedToolkitFolder() {
  const StringRef Data = getenv("XDG_DATA_HOME");
  return (Data.empty() ? StringRef(getenv("HOME")).str() + "/.local/share"
                       : Data.str()) +
         "/cuda-tidy/toolkit";
}

static std::string commandThatFetchesToolkit() {
  std::string Folder;
  llvm::raw_string_ostream Quoted(Folder);
  llvm::sys::printArg(Quoted, fetchedToolkitFolder(), /*Quote=*/true);
  for (const StringRef Client : {"micromamba", "mamba", "conda"})
    if (llvm::sys::findProgramByName(Client))
      return llvm::formatv(
          "{0} create -y -p {1} --override-channels -c conda-forge "
          "cuda-version=12.9 cuda-cudart-dev_linux-64 cuda-crt-dev_linux-64 "
          "libstdcxx-devel_linux-64=14 libgcc-devel_linux-64=14 "
          "sysroot_linux-64",
          Client, Folder);
  return "python3 -m pip install --target " + Folder +
         " nvidia-cuda-runtime-cu12 nvidia-cuda-nvcc-cu12 "
         "nvidia-cuda-cccl-cu12";
}

static std::vector<std::string> likelyRoots(StringRef Compiler) {
  std::vector<std::string> Roots;
  if (llvm::sys::path::is_absolute(Compiler) && Compiler != "/")
    Roots.push_back(prefixOf(Compiler));
  for (const StringRef Name : {"CUDA_PATH", "CUDA_HOME", "CUDAToolkit_ROOT"})
    Roots.push_back(llvm::sys::Process::GetEnv(Name).value_or(""));
  if (const auto Nvcc = llvm::sys::findProgramByName("nvcc"))
    Roots.push_back(prefixOf(*Nvcc));
  // The few headers that came with the tool must not hide a whole toolkit.
  const std::string Own = installationPrefix();
  if (const StringRef Active = getenv("CONDA_PREFIX");
      !Active.empty() && absolutePath(Active) != Own)
    Roots.push_back(Active.str());
  llvm::append_values(Roots, "/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda",
                      "/usr", Own, fetchedToolkitFolder());
  llvm::erase(Roots, "");
  return Roots;
}

Expected<Toolkit> findToolkit(StringRef Chosen, StringRef Compiler) {
  if (!Chosen.empty()) {
    if (std::optional<Toolkit> Found = toolkitAt(Chosen))
      return *Found;
    if (std::optional<Toolkit> Found = toolkitOfWheels(Chosen.str()))
      return *Found;
    return llvm::createStringError("no CUDA toolkit in '" + Chosen +
                                   "': it has no include/cuda_runtime_api.h");
  }

  for (const std::string &Root : likelyRoots(Compiler))
    if (std::optional<Toolkit> Found = toolkitAt(Root))
      return *Found;
  std::vector<std::string> Packages =
      PythonEnvironment::active().packageFolders();
  llvm::append_range(Packages,
                     PythonEnvironment(installationPrefix()).packageFolders());
  Packages.push_back(fetchedToolkitFolder());
  for (const std::string &Folder : Packages)
    if (std::optional<Toolkit> Found = toolkitOfWheels(Folder))
      return *Found;
  return llvm::createStringError(
      "no CUDA toolkit found: name its folder with --cuda-path or CUDA_PATH, "
      "or get its headers (no GPU or root is needed) with: " +
      commandThatFetchesToolkit());
}

bool isTorchHeader(StringRef Name) {
  return llvm::is_contained({"torch", "ATen", "c10"}, Name.split('/').first) &&
         Name.contains('/');
}

bool isCudaHeader(StringRef Name) {
  return llvm::any_of(std::array{"cuda", "thrust/", "cub/", "cublas", "cufft",
                                 "curand", "cusparse", "cusolver", "cudnn",
                                 "npp", "nccl"},
                      [&](StringRef Start) { return Name.starts_with(Start); });
}

} // namespace clang::cudatidy
