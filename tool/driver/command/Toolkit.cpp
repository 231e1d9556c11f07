#include "tool/driver/command/Toolkit.h"
#include "tool/driver/system/Paths.h"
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

Expected<Toolkit> findToolkit(StringRef Chosen, StringRef Compiler) {
  if (!Chosen.empty()) {
    if (std::optional<Toolkit> Found = toolkitAt(Chosen))
      return *Found;
    return llvm::createStringError("no CUDA toolkit in '" + Chosen +
                                   "': it has no include/cuda_runtime_api.h");
  }

  std::vector<std::string> Roots;
  auto AddRootOf = [&](StringRef Nvcc) {
    Roots.push_back(absolutePath("..", foldersAbove(absolutePath(Nvcc))[0]));
  };
  if (llvm::sys::path::is_absolute(Compiler) && Compiler != "/")
    AddRootOf(Compiler);
  for (const StringRef Name : {"CUDA_PATH", "CUDA_HOME", "CUDAToolkit_ROOT"})
    Roots.push_back(llvm::sys::Process::GetEnv(Name).value_or(""));
  if (const auto Nvcc = llvm::sys::findProgramByName("nvcc"))
    AddRootOf(*Nvcc);
  Roots.push_back(llvm::sys::Process::GetEnv("CONDA_PREFIX").value_or(""));
  llvm::append_values(Roots, "/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda",
                      "/usr");
  for (const std::string &Root : Roots)
    if (std::optional<Toolkit> Found =
            Root.empty() ? std::nullopt : toolkitAt(Root))
      return *Found;
  return llvm::createStringError(
      "no CUDA toolkit found: install one (no GPU is needed), or name its "
      "folder with --cuda-path or CUDA_PATH");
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
