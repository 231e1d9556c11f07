#include "tool/driver/Respelling.h"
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

/// nvcc's compiler reads the preprocessor's output again, and so finds the
/// pragma in `#define UNROLL #pragma unroll`. No check needs it.
void blankPragmasInMacros(StringRef Code, std::string &Blanked) {
  static const llvm::Regex Definition(
      "^[ \t]*#[ \t]*define[ \t]+[[:alnum:]_]+[ \t]+$");
  for (size_t At = Code.find("#pragma"); At != StringRef::npos;
       At = Code.find("#pragma", At + 1))
    if (Definition.match(Code.slice(Code.rfind('\n', At) + 1, At))) {
      const size_t Length =
          Code.slice(At, Code.find_first_of("/\\\r\n", At)).size();
      Blanked.replace(At, Length, Length, ' ');
    }
}

void respell(SourceManager &Sources, FileEntryRef File) {
  const auto Buffer = Sources.getMemoryBufferForFileOrNone(File);
  if (!Buffer)
    return;
  std::string Text = Buffer->getBuffer().str();
  closeChevrons(Buffer->getBuffer(), Text);
  blankPragmasInMacros(Buffer->getBuffer(), Text);
  if (Text != Buffer->getBuffer())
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
