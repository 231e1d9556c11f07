#include "tool/driver/command/BuildFlags.h"
#include "tool/driver/command/Words.h"
#include "tool/driver/system/Paths.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"
#include "llvm/TargetParser/X86TargetParser.h"

namespace clang::cudatidy {

using namespace options;

/// Flags that change the language or the predefined macros, and nothing else.
static bool changesLanguage(const llvm::opt::Option &Flag) {
  static constexpr ID Kept[] = {OPT_fexceptions,
                                OPT_fno_exceptions,
                                OPT_frtti,
                                OPT_fno_rtti,
                                OPT_fms_extensions,
                                OPT_fdeclspec,
                                OPT_fsigned_char,
                                OPT_funsigned_char,
                                OPT_fshort_wchar,
                                OPT_fshort_enums,
                                OPT_fchar8__t,
                                OPT_fno_char8__t,
                                OPT_pthread,
                                OPT_stdlib_EQ,
                                OPT_nostdincxx,
                                OPT_ftemplate_depth_EQ,
                                OPT_fconstexpr_depth_EQ,
                                OPT_fbracket_depth_EQ,
                                OPT_fconstexpr_steps_EQ,
                                OPT_fno_operator_names,
                                OPT_fno_access_control,
                                OPT_fgnuc_version_EQ,
                                OPT_m_x86_Features_Group};
  return llvm::any_of(Kept, [&](ID Each) { return Flag.matches(Each); });
}

static void read(BuildFlags &Flags, const llvm::opt::Arg &Argument) {
  const std::string Value = Argument.getNumValues() ? Argument.getValue() : "";
  auto Path = [&] { return absolutePath(Value, Flags.Directory); };
  switch (Argument.getOption().getID()) {
  case OPT_D:
    return Flags.Macros.push_back("-D" + Value);
  case OPT_U:
    return Flags.Macros.push_back("-U" + Value);
  case OPT_I:
    return Flags.IncludeDirs.push_back(Path());
  case OPT_iquote:
    return Flags.QuoteDirs.push_back(Path());
  case OPT_isystem:
    return Flags.SystemDirs.push_back(
        absolutePath(StringRef(Value).ltrim('='), Flags.Directory));
  case OPT_idirafter:
    return Flags.Others.push_back("-idirafter" + Path());
  case OPT_include:
  case OPT_imacros:
    // One that is not beside the command is searched for like any header.
    return Flags.ForcedIncludes.push_back(
        llvm::sys::fs::exists(Path()) ? Path() : Value);
  case OPT__sysroot_EQ:
  case OPT_gcc_toolchain:
  case OPT_gcc_install_dir_EQ:
    return Flags.Others.push_back(Argument.getSpelling().str() + Path());
  case OPT_std_EQ:
    Flags.Standard = Value;
    return;
  case OPT_x:
    Flags.IsCuda = Value == "cuda";
    return;
  case OPT_cuda_path_EQ:
    Flags.CudaPath = Path();
    return;
  case OPT_offload_arch_EQ:
    if (StringRef Name = Value; Name.consume_front("sm_"))
      Flags.Architectures.push_back(Name.str());
    return;
  case OPT_fgpu_rdc:
    Flags.Macros.emplace_back("-D__CUDACC_RDC__");
    return;
  case OPT_fopenmp:
  case OPT_fopenmp_EQ:
    // The checks read a parallel loop best as the plain loop that it is written
    // as, so the pragmas stay off. This is the version that GCC reports.
    Flags.Macros.emplace_back("-D_OPENMP=201511");
    return;
  case OPT_fpermissive:
    return Flags.Macros.push_back(("-D" + PermissiveMacro).str());
  case OPT_march_EQ:
    if (Value == "native" ||
        llvm::X86::parseArchX86(Value, true) != llvm::X86::CK_None)
      Flags.Others.push_back("-march=" + Value);
    return;
  default:
    if (changesLanguage(Argument.getOption()))
      Flags.Others.push_back(Argument.getSpelling().str() + Value);
  }
}

llvm::Error BuildFlags::readHost(ArrayRef<std::string> Arguments) {
  auto Expanded = expandResponseFiles(Arguments, Directory);
  if (!Expanded)
    return Expanded.takeError();
  SmallVector<const char *> Words;
  // Clang is slow to look up warnings, and builds have many.
  for (const std::string &Each : *Expanded)
    if (!Each.starts_with("-W") ||
        (!Words.empty() && StringRef(Words.back()).starts_with("-X")))
      Words.push_back(Each.c_str());
  unsigned MissingIndex = 0;
  unsigned MissingCount = 0;
  for (const llvm::opt::Arg *Argument :
       getDriverOptTable().ParseArgs(Words, MissingIndex, MissingCount,
                                     llvm::opt::Visibility(ClangOption)))
    read(*this, *Argument);
  return llvm::Error::success();
}

llvm::Error BuildFlags::readCommand(ArrayRef<std::string> Words) {
  if (Words.empty())
    return llvm::createStringError("its command is empty");
  for (const auto &[Index, Word] : llvm::enumerate(Words)) {
    if (StringRef(Word).starts_with("-") && Word != "-E")
      break;
    if (!llvm::sys::path::filename(Word).starts_with("nvcc") ||
        llvm::sys::path::extension(Word).starts_with(".c"))
      continue;
    if (llvm::sys::path::has_parent_path(Word))
      Nvcc = absolutePath(Word, Directory);
    IsNvcc = true;
    return readNvccCommand(Words.drop_front(Index + 1));
  }
  // A wrapper script may pass nvcc's flags on under any name.
  IsNvcc = llvm::any_of(Words, [](StringRef Word) {
    return llvm::is_contained({"gencode", "generate-code", "Xcompiler",
                               "options-file",
                               "forward-unknown-to-host-compiler"},
                              Word.ltrim('-').split('=').first);
  });
  return IsNvcc ? readNvccCommand(Words.drop_front())
                : readHost(Words.drop_front());
}

} // namespace clang::cudatidy
