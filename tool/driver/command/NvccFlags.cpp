#include "tool/driver/command/BuildFlags.h"
#include "tool/driver/command/Words.h"
#include "tool/driver/system/Paths.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::cudatidy {
namespace {

enum class Meaning : uint8_t {
  /// Takes a value that does not bear on parsing.
  Skipped,
  /// Takes a list, and each item becomes the host flag in Becomes.
  List,
  /// Takes one value, which follows the host flag in Becomes.
  Single,
  /// Takes no value, and stands for the host flag in Becomes.
  Switch,
  HostOptions,
  OptionsFile,
  Language,
  Architecture,
  Relocatable,
  DefaultStream,
};

struct NvccFlag {
  StringRef Long;
  StringRef Short;
  Meaning Means = Meaning::Skipped;
  StringRef Becomes;
};

using enum Meaning;

// A switch that is not listed is offered to the host compiler, which ignores
// what it does not know.
constexpr NvccFlag Table[] = {
    {"define-macro", "D", List, "-D"},
    {"undefine-macro", "U", List, "-U"},
    {"include-path", "I", List, "-I"},
    {"system-include", "isystem", List, "-isystem"},
    {"pre-include", "include", List, "-include"},
    {"std", "std", Single, "-std="},
    {"ftemplate-depth", "ftemplate-depth", Single, "-ftemplate-depth="},
    {"compiler-options", "Xcompiler", HostOptions},
    {"options-file", "optf", OptionsFile},
    {"x", "x", Language},
    {"gpu-architecture", "arch", Architecture},
    {"generate-code", "gencode", Architecture},
    {"relocatable-device-code", "rdc", Relocatable},
    {"default-stream", "default-stream", DefaultStream},
    {"device-c", "dc", Switch, "-fgpu-rdc"},
    {"no-exceptions", "noeh", Switch, "-fno-exceptions"},
    {"extended-lambda", "extended-lambda", Switch,
     "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-extended-lambda", "expt-extended-lambda", Switch,
     "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Switch,
     "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"extensible-whole-program", "ewp", Switch, "-D__CUDACC_EWP__"},
    {"device-debug", "G", Switch, "-D__CUDACC_DEBUG__"},
    {"archive-options", "Xarchive"},
    {"archiver-binary", "arbin"},
    {"compiler-bindir", "ccbin"},
    {"compress-mode", "compress-mode"},
    {"cudadevrt", "cudadevrt"},
    {"cudafe-options", "Xcudafe"},
    {"cudart", "cudart"},
    {"dependency-drive-prefix", "ddp"},
    {"dependency-output", "MF"},
    {"dependency-target-name", "MT"},
    {"device-entity-has-hidden-visibility",
     "device-entity-has-hidden-visibility"},
    {"device-stack-protector", "device-stack-protector"},
    {"diag-error", "diag-error"},
    {"diag-suppress", "diag-suppress"},
    {"diag-warn", "diag-warn"},
    {"brief-diagnostics", "brief-diag"},
    {"dopt", "dopt"},
    {"drive-prefix", "dp"},
    {"entries", "e"},
    {"fatbin-options", "Xfatbin"},
    {"fdevice-time-trace", "fdevice-time-trace"},
    {"fmad", "fmad"},
    {"frandom-seed", "frandom-seed"},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit"},
    {"ftz", "ftz"},
    {"gpu-code", "code"},
    {"host-linker-script", "hls"},
    {"input-drive-prefix", "idp"},
    {"jump-table-density", "jtd"},
    {"keep-dir", "keep-dir"},
    {"libdevice-directory", "ldir"},
    {"library", "l"},
    {"library-path", "L"},
    {"linker-options", "Xlinker"},
    {"machine", "m"},
    {"maxrregcount", "maxrregcount"},
    {"nvlink-options", "Xnvlink"},
    {"Ofast-compile", "Ofc"},
    {"optimization-info", "opt-info"},
    {"optimize", "O"},
    {"output-directory", "odir"},
    {"output-file", "o"},
    {"prec-div", "prec-div"},
    {"prec-sqrt", "prec-sqrt"},
    {"ptxas-options", "Xptxas"},
    {"run-args", "run-args"},
    {"sanitize", "sanitize"},
    {"split-compile", "split-compile"},
    {"split-compile-extended", "split-compile-extended"},
    {"static-global-template-stub", "static-global-template-stub"},
    {"target-directory", "target-dir"},
    {"threads", "t"},
    {"time", "time"},
    {"Werror", "Werror"},
};

/// The flag that a word spells, and the value joined to it.
std::pair<const NvccFlag *, std::optional<StringRef>> lookUp(StringRef Word) {
  if (!Word.consume_front("-"))
    return {};
  const bool IsLong = Word.consume_front("-");
  const auto [Name, Value] = Word.split('=');
  for (const NvccFlag &Flag : Table)
    if (Name == (IsLong ? Flag.Long : Flag.Short))
      return {&Flag, Word.contains('=') ? std::optional(Value) : std::nullopt};
  for (const NvccFlag &Flag : Table)
    if (!IsLong && Flag.Means == List && Flag.Short.size() == 1 &&
        Word.starts_with(Flag.Short))
      return {&Flag, Word.drop_front()};
  return {};
}

/// Splits at the commas that are neither quoted nor escaped.
std::vector<std::string> itemsOf(StringRef Value) {
  std::vector<std::string> Items(1);
  bool InQuotes = false;
  for (; !Value.empty(); Value = Value.drop_front()) {
    if (Value.starts_with("\\,")) {
      Value = Value.drop_front();
    } else if (Value.front() == ',' && !InQuotes) {
      Items.emplace_back();
      continue;
    }
    InQuotes ^= Value.front() == '"';
    Items.back() += Value.front();
  }
  llvm::erase(Items, "");
  return Items;
}

/// "90a" from sm_90a, compute_90a or arch=compute_90a,code=...
std::string architectureIn(StringRef Value) {
  if (Value.starts_with("all"))
    return "all";
  const StringRef Virtual = Value.split("compute_").second;
  return (Virtual.empty() ? Value.split("sm_").second : Virtual)
      .take_while(llvm::isAlnum)
      .str();
}

/// nvcc hands each value to a shell.
std::string unescaped(StringRef Item) {
  return llvm::join(llvm::split(Item, "\\\""), "\"");
}

void translate(const NvccFlag &Flag, StringRef Value,
               std::vector<std::string> &Host) {
  switch (Flag.Means) {
  case List:
    for (const StringRef Item : itemsOf(Value))
      llvm::append_values(
          Host, Flag.Becomes.str(),
          unescaped(Item.starts_with("\"") ? Item.trim('"') : Item));
    return;
  case Single:
  case Switch:
    return Host.push_back((Flag.Becomes + Value).str());
  case HostOptions:
    // nvcc hands the list to a shell, so quotes around all of it only group.
    for (const StringRef Item : itemsOf(Value))
      llvm::append_range(
          Host, wordsOf(Item.starts_with("\"") ? Item.trim('"') : Item));
    return;
  case Language:
    return Host.push_back(("-x" + (Value == "cu" ? "cuda" : Value)).str());
  case Architecture:
    if (const std::string Name = architectureIn(Value); !Name.empty())
      Host.push_back("--offload-arch=sm_" + Name);
    return;
  case Relocatable:
    if (Value == "true")
      Host.emplace_back("-fgpu-rdc");
    return;
  case DefaultStream:
    if (Value == "per-thread")
      Host.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
    return;
  case OptionsFile:
  case Skipped:
    return;
  }
}

} // namespace

llvm::Error BuildFlags::readNvcc(ArrayRef<std::string> Arguments,
                                 unsigned Depth) {
  std::vector<std::string> Host;
  while (!Arguments.empty()) {
    const StringRef Word = Arguments.consume_front();
    auto [Flag, Value] = lookUp(Word);
    if (Word.starts_with("@"))
      std::tie(Flag, Value) = std::pair(lookUp("-optf").first, Word.substr(1));
    if (!Flag) {
      Host.push_back(Word.str());
      continue;
    }
    // A bare -O or -Werror is the host compiler's, and takes no value.
    if (!Value && Flag->Means != Switch && !Arguments.empty() &&
        (Flag->Means != Skipped || Flag->Short.starts_with("X") ||
         !StringRef(Arguments.front()).starts_with("-")))
      Value = Arguments.consume_front();
    translate(*Flag, Value.value_or(""), Host);
    if (Flag->Means != OptionsFile)
      continue;

    if (llvm::Error Failure = readHost(std::exchange(Host, {})))
      return Failure;
    for (const std::string &Item : itemsOf(Value.value_or(""))) {
      auto Words = readResponseFile(absolutePath(Item, Directory), Depth);
      if (llvm::Error Failure =
              Words ? readNvcc(*Words, Depth + 1) : Words.takeError())
        return Failure;
    }
  }
  return readHost(Host);
}

llvm::Error BuildFlags::readNvccCommand(ArrayRef<std::string> Arguments) {
  std::vector<std::string> All = wordsOf(getenv("NVCC_PREPEND_FLAGS"));
  llvm::append_range(All, Arguments);
  llvm::append_range(All, wordsOf(getenv("NVCC_APPEND_FLAGS")));
  return readNvcc(All);
}

} // namespace clang::cudatidy
