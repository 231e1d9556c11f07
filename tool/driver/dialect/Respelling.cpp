#include "tool/driver/dialect/Respelling.h"
#include "checks/core/Tokens.h"
#include "llvm/Support/Regex.h"

namespace clang::cudatidy {
namespace {

/// The offsets of three angle brackets with only white space between them.
using Triple = std::array<size_t, 3>;

std::optional<Triple> tripleAt(StringRef Code, size_t Offset, char Bracket) {
  Triple Found;
  for (size_t &Each : Found) {
    Offset = Code.find_first_not_of(" \t\r\n\\", Offset);
    if (Offset == StringRef::npos || Code[Offset] != Bracket)
      return std::nullopt;
    Each = Offset++;
  }
  return Found;
}

bool mayHaveLaunch(StringRef Code) {
  for (size_t At = Code.find('<'); At != StringRef::npos;
       At = Code.find('<', At + 1))
    if (tripleAt(Code, At, '<'))
      return true;
  return false;
}

/// Line ends stay where they are, so the brackets gather where there is room.
void closeUp(std::string &Code, const Triple &At) {
  const char Bracket = Code[At[0]];
  for (const size_t Start : {At[0], At[2] - 2}) {
    if (StringRef(Code).substr(Start, 3).find_first_of("\r\n\\") !=
            StringRef::npos ||
        Start < At[0])
      continue;
    for (const size_t Each : At)
      Code[Each] = ' ';
    Code.replace(Start, 3, 3, Bracket);
    return;
  }
}

void closeChevrons(StringRef Code, std::string &Closed) {
  if (!mayHaveLaunch(Code))
    return;
  const std::string Original = Code.str();
  std::optional<Triple> Open;
  int Depth = 0;
  bool AfterOperator = false;
  for (const StringRef Next : spellingsIn(Original)) {
    const size_t Offset = Next.data() - Original.data();
    if (Next == ";") {
      Open.reset();
    } else if (!Open && !AfterOperator && (Next == "<" || Next == "<<")) {
      Open = tripleAt(Original, Offset, '<');
      Depth = 0;
    } else if (Next == "(" || Next == ")") {
      Depth += Next == "(" ? 1 : -1;
    } else if (Open && Depth == 0 && (Next == ">" || Next == ">>")) {
      const std::optional<Triple> Close = tripleAt(Original, Offset, '>');
      if (Close && !Code.substr((*Close)[2] + 1).ltrim().starts_with(">")) {
        closeUp(Closed, *std::exchange(Open, std::nullopt));
        closeUp(Closed, *Close);
      }
    }
    AfterOperator = Next == "operator";
  }
}

/// Blanks the first group of Pattern in each line that holds Word and matches.
void blank(StringRef Code, StringRef Word, const llvm::Regex &Pattern,
           std::string &Blanked) {
  SmallVector<StringRef> Groups;
  for (size_t At = Code.find(Word); At != StringRef::npos;
       At = Code.find(Word, At)) {
    const size_t Start = Code.rfind('\n', At) + 1;
    At = Code.find('\n', At);
    if (Pattern.match(Code.slice(Start, At), &Groups))
      Blanked.replace(Groups[1].data() - Code.data(), Groups[1].size(),
                      Groups[1].size(), ' ');
  }
}

void respell(SourceManager &Sources, FileEntryRef File) {
  const auto Buffer = Sources.getMemoryBufferForFileOrNone(File);
  if (!Buffer)
    return;
  // nvcc reads its preprocessor's output again, and so finds such a pragma.
  static const llvm::Regex PragmaInMacro(
      "^[ \t]*#[ \t]*define[ \t]+[[:alnum:]_]+[ \t]+(#pragma[^/\\\r]*)");
  // People add these for their editors. Here each has a type of its own.
  static const llvm::Regex BuiltInVariable(
      "^[ \t]*(extern [[:alnum:]_ ]* (threadIdx|blockIdx|blockDim|gridDim);)");
  const StringRef Code = Buffer->getBuffer();
  std::string Text = Code.str();
  closeChevrons(Code, Text);
  blank(Code, "#pragma", PragmaInMacro, Text);
  blank(Code, "extern ", BuiltInVariable, Text);
  if (Text != Code)
    Sources.overrideFileContents(
        File, llvm::MemoryBuffer::getMemBufferCopy(Text, File.getName()));
}

class RespellIncludes : public PPCallbacks {
public:
  explicit RespellIncludes(SourceManager &Sources) : Sources(Sources) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (File && !SrcMgr::isSystem(Kind) && Seen.insert(*File).second &&
        File != Sources.getFileEntryRefForID(Sources.getMainFileID()))
      respell(Sources, *File);
  }

private:
  SourceManager &Sources;
  llvm::DenseSet<FileEntryRef> Seen;
};

} // namespace

void readNvccSpellings(Preprocessor &PP) {
  SourceManager &Sources = PP.getSourceManager();
  if (const auto Main = Sources.getFileEntryRefForID(Sources.getMainFileID()))
    respell(Sources, *Main);
  PP.addPPCallbacks(std::make_unique<RespellIncludes>(Sources));
}

} // namespace clang::cudatidy
