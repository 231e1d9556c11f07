#include "tool/output/Summary.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Unicode.h"
#include <set>

namespace clang::cudatidy {
namespace {

using Colors = raw_ostream::Colors;

size_t widthOf(StringRef Text) {
  const int Width = llvm::sys::unicode::columnWidthUTF8(printable(Text));
  return Width < 0 ? Text.size() : Width;
}

class Printer {
public:
  Printer(const Summary &Run, raw_ostream &Out) : Run(Run), Out(Out) {}

  void message(const Location &Where, StringRef Level, Colors Color,
               const Twine &Text) {
    Out.changeColor(Colors::SAVEDCOLOR, true)
        << printable(Run.shown(Where.Path));
    if (Where.Line != 0)
      Out << ':' << Where.Line << ':' << Where.Column;
    Out << (Where.Path.empty() ? "" : ": ");
    Out.changeColor(Color, true) << Level << ": ";
    Out.resetColor() << printable(Text.str()) << '\n';
  }

  void source(const Location &Where) {
    const StringRef Line = Run.lineAt(Where);
    if (Line.empty() || Line.size() > LongestLine)
      return;
    Out << llvm::formatv("{0,5} | {1}\n      | ", Where.Line, printable(Line));
    const size_t Width = widthOf(Line.substr(Where.Column - 1, Where.Length));
    Out.indent(widthOf(Line.take_front(Where.Column - 1)))
            .changeColor(Colors::GREEN, true)
        << '^' << std::string(std::max<size_t>(Width, 1) - 1, '~');
    Out.resetColor() << '\n';
  }

  /// Shows the lines that a fix changes, before and after.
  void edits(ArrayRef<Edit> Edits, StringRef Path) {
    while (!Edits.empty()) {
      const SourceText &Source = Run.sourceOf(Edits.front().Path);
      const StringRef Text = Source.bytes();
      if (std::exchange(Path, Edits.front().Path) != Edits.front().Path)
        Out << "      in " << printable(Run.shown(Path)) << '\n';
      const unsigned Begin = Edits.front().Offset -
                             Source.startOfLine(Edits.front().Offset).size();
      size_t Next = Begin;
      std::string New;
      do {
        const Edit &Each = Edits.consume_front();
        New += Text.slice(Next, Each.Offset).str() + Each.Text;
        Next = Each.Offset + Each.Length;
      } while (!Edits.empty() && Edits.front().Path == Path &&
               Edits.front().Offset <= Text.find_first_of("\r\n", Next));
      const size_t End = Text.find_first_of("\r\n", Next);
      change(Source.positionOf(Begin).Line, Text.slice(Begin, End),
             New + Text.slice(Next, End).str());
    }
  }

private:
  static constexpr size_t LongestLine = 1000;

  void change(size_t Line, StringRef Before, StringRef After) {
    SmallVector<StringRef> Old(llvm::split(Before, '\n'));
    SmallVector<StringRef> New(llvm::split(After, '\n'));
    while (!Old.empty() && !New.empty() && Old.back() == New.back()) {
      Old.pop_back();
      New.pop_back();
    }
    const size_t Same = std::ranges::mismatch(Old, New).in1 - Old.begin();
    Line += Same;
    for (const StringRef Each : llvm::drop_begin(Old, Same))
      changedLine(std::to_string(Line++), '-', Colors::RED, Each);
    for (const StringRef Each : llvm::drop_begin(New, Same))
      changedLine("", '+', Colors::GREEN, Each);
  }

  void changedLine(StringRef Number, char Sign, Colors Color, StringRef Text) {
    Out << llvm::formatv("{0,5} ", Number);
    Out.changeColor(Color) << Sign << ' '
                           << printable(
                                  Text.rtrim('\r').take_front(LongestLine));
    Out.resetColor() << '\n';
  }

  const Summary &Run;
  raw_ostream &Out;
};

} // namespace

void printText(const Summary &Run, raw_ostream &Out) {
  Printer Print(Run, Out);
  std::set<EditList> Shown;
  for (const Finding &Found : Run.Findings) {
    Print.message(Found.Where, severityOf(Found),
                  Found.IsError ? Colors::RED : Colors::MAGENTA,
                  Found.Message + " [" + Found.Check + "]");
    Print.source(Found.Where);
    const Location *Last = &Found.Where;
    for (const Note &Each : Found.Notes) {
      Print.message(Each.Where, "note", Colors::CYAN, Each.Message);
      if (*std::exchange(Last, &Each.Where) != Each.Where)
        Print.source(Each.Where);
    }
    if (!Found.Remedy)
      continue;
    const bool IsNew = Shown.insert(Found.Remedy->Edits).second;
    Print.message(Found.Where, "note", Colors::CYAN,
                  titleOf(*Found.Remedy) + (IsNew ? "" : ", as shown above"));
    if (IsNew)
      Print.edits(*Found.Remedy->Edits.Shared, Found.Where.Path);
  }
}

/// One line for each cause, at the first place that has it.
static void printGaps(const Summary &Run, raw_ostream &Out) {
  struct Cause {
    Location First;
    std::set<StringRef> Files;
  };
  llvm::MapVector<StringRef, Cause> Causes;
  size_t Files = 0;
  for (const Summary::File &Each : Run.Files)
    if (Each.HasGaps && !Each.IsExcused) {
      ++Files;
      for (const Note &Error : Each.Errors)
        Causes.try_emplace(Error.Message, Cause{Error.Where})
            .first->second.Files.insert(Each.Path);
    }
  for (const auto &[Message, Each] : Causes)
    Printer(Run, Out).message(Each.First, "error", Colors::RED,
                              llvm::formatv("{0} ({1} file{2})", Message,
                                            Each.Files.size(),
                                            Each.Files.size() == 1 ? "" : "s"));
  if (Files > 0)
    Out << "cuda-tidy: " << Files << (Files == 1 ? " file was" : " files were")
        << " analysed only in part, so findings may be missing, and nothing "
           "there is fixed\n";
}

void printTrouble(const Summary &Run, raw_ostream &Out) {
  constexpr size_t MostErrors = 5;
  Printer Print(Run, Out);
  // A header has the same errors in each file that includes it.
  std::set<std::pair<Location, StringRef>> Shown;
  for (const Summary::File &Each : Run.Files) {
    if (Each.Outcome == Status::Analysed || Each.IsExcused || Each.HasGaps)
      continue;
    for (const Note &Error : ArrayRef(Each.Errors).take_front(MostErrors)) {
      if (!Shown.emplace(Error.Where, Error.Message).second)
        continue;
      Print.message(Error.Where, "error", Colors::RED, Error.Message);
      Print.source(Error.Where);
    }
    Out << "cuda-tidy: " << printable(Run.shown(Each.Path));
    if (Each.Outcome == Status::Failed)
      Out << " could not be analysed\n";
    else
      Out << " was analysed with errors (" << Each.Errors.size()
          << "), so findings may be missing\n";
  }
  printGaps(Run, Out);
}

} // namespace clang::cudatidy
