#include "tool/fix/Diff.h"
#include <filesystem>

namespace clang::cudatidy {
namespace {

constexpr size_t Context = 3;

using Lines = std::vector<StringRef>;

/// The lines from OldBegin to OldEnd become those from NewBegin to NewEnd.
struct Block {
  size_t OldBegin, OldEnd, NewBegin, NewEnd;
};

Lines linesOf(StringRef Text) {
  Lines All;
  for (; !Text.empty(); Text = Text.drop_front(All.back().size()))
    All.push_back(Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
  return All;
}

/// Pairs the lines that the edits moved whole; the blocks lie between those.
std::vector<Block> blocksOf(const FileChange &File, const Lines &Old,
                            const Lines &New) {
  std::vector<Block> Blocks;
  size_t OldNext = 0;
  size_t NewNext = 0;
  auto CloseAt = [&](size_t OldLine, size_t NewLine) {
    for (;
         OldNext < OldLine && NewNext < NewLine && Old[OldNext] == New[NewNext];
         ++OldNext)
      ++NewNext;
    if (OldNext < OldLine || NewNext < NewLine)
      Blocks.push_back({OldNext, OldLine, NewNext, NewLine});
    OldNext = OldLine + 1;
    NewNext = NewLine + 1;
  };
  for (const auto &[OldLine, Text] : llvm::enumerate(Old)) {
    const char *Moved =
        File.Current.data() +
        File.Edits.getShiftedCodePosition(Text.data() - File.Original.data());
    const size_t NewLine =
        llvm::partition_point(
            New, [&](StringRef Each) { return Each.end() <= Moved; }) -
        New.begin();
    if (NewLine >= NewNext && NewLine < New.size() && New[NewLine] == Text)
      CloseAt(OldLine, NewLine);
  }
  CloseAt(Old.size(), New.size());
  return Blocks;
}

void printLines(char Sign, const Lines &All, size_t Begin, size_t End,
                raw_ostream &Out) {
  for (const StringRef Line : ArrayRef(All).slice(Begin, End - Begin))
    Out << Sign << Line
        << (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

void printHunk(ArrayRef<Block> Blocks, const Lines &Old, const Lines &New,
               raw_ostream &Out) {
  const size_t Before = std::min(Context, Blocks.front().OldBegin);
  const size_t After = std::min(Context, Old.size() - Blocks.back().OldEnd);
  size_t Next = Blocks.front().OldBegin - Before;
  const size_t NewBegin = Blocks.front().NewBegin - Before;
  Out << llvm::formatv("@@ -{0},{1} +{2},{3} @@\n", Next + 1,
                       Blocks.back().OldEnd + After - Next, NewBegin + 1,
                       Blocks.back().NewEnd + After - NewBegin);
  for (const Block &Each : Blocks) {
    printLines(' ', Old, std::exchange(Next, Each.OldEnd), Each.OldBegin, Out);
    printLines('-', Old, Each.OldBegin, Each.OldEnd, Out);
    printLines('+', New, Each.NewBegin, Each.NewEnd, Out);
  }
  printLines(' ', Old, Next, Next + After, Out);
}

/// A file's name as git reads it in a patch.
std::string nameInPatch(const std::string &Name) {
  if (llvm::none_of(Name, [](unsigned char Each) {
        return Each < ' ' || Each == '"' || Each == '\\';
      }))
    // The tab tells patch where a name with spaces ends.
    return StringRef(Name).contains(' ') ? Name + "\t" : Name;
  std::string Quoted = "\"";
  llvm::raw_string_ostream(Quoted).write_escaped(Name) << '"';
  return Quoted;
}

} // namespace

void printDiff(const Changes &Made, raw_ostream &Out) {
  for (const auto &[Path, File] : Made.Files) {
    const Lines Old = linesOf(File.Original);
    const Lines New = linesOf(File.Current);
    const std::vector<Block> Blocks = blocksOf(File, Old, New);
    const std::string Name = std::filesystem::proximate(Path);
    if (!Blocks.empty())
      Out << "--- " << nameInPatch("a/" + Name) << "\n+++ "
          << nameInPatch("b/" + Name) << '\n';
    for (ArrayRef<Block> Rest = Blocks; !Rest.empty();) {
      size_t Count = 1;
      while (Count < Rest.size() &&
             Rest[Count].OldBegin - Rest[Count - 1].OldEnd <= 2 * Context)
        ++Count;
      printHunk(Rest.take_front(Count), Old, New, Out);
      Rest = Rest.drop_front(Count);
    }
  }
}

} // namespace clang::cudatidy
