#include "tool/driver/command/BuildLog.h"
#include "tool/driver/command/Words.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Support/Regex.h"

namespace clang::cudatidy {
namespace {

using tooling::CompileCommand;

/// The simple commands of one line: it is cut at each `;`, `&`, `|` and
/// parenthesis that is not quoted. A substitution stays in its command.
SmallVector<StringRef> commandsIn(StringRef Line) {
  SmallVector<StringRef> All;
  size_t Start = 0;
  char Closer = 0;
  for (size_t At = 0; At < Line.size(); ++At) {
    const char Each = Line[At];
    if (Each == '\\' && Closer != '\'') {
      ++At;
    } else if (Closer) {
      Closer = Each == Closer ? '\0' : Closer;
    } else if (Line.substr(At).starts_with("$(")) {
      Closer = ')';
    } else if (StringRef("\"'`").contains(Each)) {
      Closer = Each;
    } else if (StringRef(";&|()").contains(Each)) {
      All.push_back(Line.slice(Start, At));
      Start = At + 1;
    }
  }
  All.push_back(Line.substr(Start));
  return All;
}

bool isCompiler(StringRef Word) {
  static const llvm::Regex Name(
      "^(nvcc.*|(.*-)?(cc|gcc|c\\+\\+|g\\+\\+|clang|clang\\+\\+)(-[0-9.]+)?|"
      "mpi(cc|cxx|c\\+\\+|CC)|CC|nvc\\+\\+)$");
  return Name.match(llvm::sys::path::filename(Word));
}

/// What may stand before a compiler: a launcher, a setting or Ninja's count.
bool isPreamble(StringRef Word) {
  return Word.contains('=') || Word.starts_with("[") || Word.ends_with("]") ||
         Word == "+" ||
         llvm::is_contained({"ccache", "sccache", "distcc", "env", "time",
                             "nice", "libtool:", "compile:"},
                            llvm::sys::path::filename(Word));
}

class LogReader {
public:
  explicit LogReader(ArrayRef<std::string> Starts) : Starts(Starts) {}

  void read(StringRef Line);

  std::vector<CompileCommand> Found;

private:
  bool followsMake(StringRef Line);
  void add(ArrayRef<std::string> Words, StringRef Folder);

  ArrayRef<std::string> Starts;
  /// The folders that make or Ninja has entered. They may be relative.
  SmallVector<std::string> Entered{"."};
};

std::string joined(StringRef Folder, StringRef Name) {
  return Name.starts_with("/") ? Name.str() : (Folder + "/" + Name).str();
}

bool LogReader::followsMake(StringRef Line) {
  static const llvm::Regex Move(
      "^[^ ]*(make|ninja)[^ ]*: (Entering|Leaving) directory [`'\"](.*)['\"]$");
  SmallVector<StringRef, 4> Parts;
  if (!Move.match(Line, &Parts))
    return false;
  if (Parts[2] == "Entering")
    Entered.push_back(joined(Entered.back(), Parts[3]));
  else if (Entered.size() > 1)
    Entered.pop_back();
  return true;
}

void LogReader::add(ArrayRef<std::string> Words, StringRef Folder) {
  for (const auto &[Before, Word] : llvm::zip(Words, Words.drop_front())) {
    if (Word.starts_with("-") ||
        llvm::is_contained<StringRef>({"-o", "-MT", "-MF", "-include"},
                                      Before) ||
        !llvm::is_contained({".cu", ".cpp", ".cc", ".cxx", ".c++", ".C", ".c"},
                            llvm::sys::path::extension(Word)))
      continue;
    for (const std::string &Start : Starts)
      if (const std::string Directory = absolutePath(Folder, Start);
          llvm::sys::fs::is_regular_file(absolutePath(Word, Directory))) {
        Found.emplace_back(Directory, Word, Words.vec(), "");
        break;
      }
  }
}

void LogReader::read(StringRef Line) {
  if (followsMake(Line))
    return;
  std::string Folder = Entered.back();
  for (const StringRef Command : commandsIn(Line)) {
    const std::vector<std::string> All = wordsOf(Command);
    const ArrayRef<std::string> Words = ArrayRef(All).drop_while(isPreamble);
    if (Words.size() == 2 && Words[0] == "cd")
      Folder = joined(Folder, Words[1]);
    else if (!Words.empty() && isCompiler(Words[0]))
      add(Words, Folder);
  }
}

} // namespace

std::vector<CompileCommand> commandsInLog(StringRef Log,
                                          ArrayRef<std::string> Starts) {
  LogReader Reader(Starts);
  std::string Whole;
  for (StringRef Line : llvm::split(Log, '\n')) {
    Line = Line.trim();
    const bool GoesOn = Line.consume_back("\\");
    Whole += Line.str() + (GoesOn ? " " : "");
    if (!GoesOn)
      Reader.read(std::exchange(Whole, {}));
  }
  return std::move(Reader.Found);
}

} // namespace clang::cudatidy
