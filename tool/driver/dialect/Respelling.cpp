#include "tool/driver/dialect/Respelling.h"
#include "checks/core/Tokens.h"
#include "tool/driver/system/Directives.h"
#include "tool/driver/system/Installation.h"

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

void closeChevrons(const std::string &Original, std::string &Closed) {
  const StringRef Code = Original;
  if (!mayHaveLaunch(Code))
    return;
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

/// Blanks tokens of Code in its copy, and keeps the lines as they are.
void blank(ArrayRef<StringRef> Words, StringRef Code, std::string &Blanked) {
  for (const StringRef Word : Words)
    for (const char &Each : Word)
      if (!isVerticalWhitespace(Each) &&
          !(Each == '\\' && isVerticalWhitespace((&Each)[1])))
        Blanked[&Each - Code.data()] = ' ';
}

/// nvcc reads its preprocessor's output again, and so finds the pragma in
/// `#define UNROLL #pragma unroll`.
void blankPragmasInMacros(const std::string &Code, std::string &Blanked) {
  if (!StringRef(Code).contains("pragma"))
    return;
  for (const auto &[Kind, Words] : scanDirectives(Code))
    if (Kind == directive::pp_define && Words.size() > 2 && Words[1] == "#" &&
        Words[2] == "pragma")
      blank(ArrayRef(Words).drop_front(), Code, Blanked);
}

/// People add `extern const dim3 blockDim;` for their editors. Here each such
/// variable has a type of its own.
void blankBuiltInVariables(const std::string &Code, std::string &Blanked) {
  static constexpr StringRef Names[] = {"threadIdx", "blockIdx", "blockDim",
                                        "gridDim"};
  if (!StringRef(Code).contains("extern") ||
      llvm::none_of(Names, [&](StringRef Name) {
        return StringRef(Code).contains(Name);
      }))
    return;
  const std::vector<StringRef> All = spellingsIn(Code);
  for (ArrayRef<StringRef> Rest = All; !Rest.empty(); Rest.consume_front()) {
    if (Rest.front() != "extern")
      continue;
    const ArrayRef<StringRef> Words = Rest.take_while(
        [](StringRef Word) { return isValidAsciiIdentifier(Word); });
    Rest = Rest.drop_front(Words.size() - 1);
    if (llvm::is_contained(Names, Rest.front()) && Rest.size() > 1 &&
        Rest[1] == ";")
      blank({Words.data(), Words.size() + 1}, Code, Blanked);
  }
}

/// Windows finds a header whatever the case of its name.
void matchCaseOfIncludes(const std::string &Code, StringRef Folder,
                         std::string &Matched) {
  for (const auto &[Kind, Words] : scanDirectives(Code))
    if (Kind == directive::pp_include && !Words.empty() &&
        Words[0].size() > 2 && !isAsciiIdentifierStart(Words[0][0])) {
      const StringRef Name = Words[0].drop_front().drop_back();
      Matched.replace(
          Name.data() - Code.data(), Name.size(),
          windowsSpellingOf(Name, Words[0].starts_with("<") ? "" : Folder));
    }
}

void respell(Preprocessor &PP, FileEntryRef File) {
  SourceManager &Sources = PP.getSourceManager();
  const auto Buffer = Sources.getMemoryBufferForFileOrNone(File);
  if (!Buffer)
    return;
  const std::string Code = Buffer->getBuffer().str();
  std::string Text = Code;
  if (PP.getLangOpts().MicrosoftExt)
    matchCaseOfIncludes(Code, File.getDir().getName(), Text);
  closeChevrons(Code, Text);
  blankPragmasInMacros(Code, Text);
  blankBuiltInVariables(Code, Text);
  if (Text != Code)
    Sources.overrideFileContents(
        File, respelledBuffer(File.getName(), asSaved(Buffer->getBuffer()),
                              std::move(Text)));
}

class RespellIncludes : public PPCallbacks {
public:
  explicit RespellIncludes(Preprocessor &PP)
      : PP(PP), Sources(PP.getSourceManager()) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (File && !SrcMgr::isSystem(Kind) && Seen.insert(*File).second &&
        File != Sources.getFileEntryRefForID(Sources.getMainFileID()))
      respell(PP, *File);
  }

private:
  Preprocessor &PP;
  SourceManager &Sources;
  llvm::DenseSet<FileEntryRef> Seen;
};

} // namespace

void readNvccSpellings(Preprocessor &PP) {
  SourceManager &Sources = PP.getSourceManager();
  if (const auto Main = Sources.getFileEntryRefForID(Sources.getMainFileID()))
    respell(PP, *Main);
  PP.addPPCallbacks(std::make_unique<RespellIncludes>(PP));
}

} // namespace clang::cudatidy
