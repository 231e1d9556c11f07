#include "tool/fix/Changes.h"
#include "checks/core/Tokens.h"
#include "clang/Format/Format.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <set>

namespace clang::cudatidy {

static llvm::Error applyTo(FileChange &File,
                           const tooling::Replacements &Edits) {
  File.Edits = File.Edits.merge(Edits);
  return tooling::applyAllReplacements(File.Current, Edits)
      .moveInto(File.Current);
}

static llvm::Error format(FileChange &File, StringRef Path, StringRef Style,
                          const std::vector<tooling::Range> &Ranges) {
  Expected<format::FormatStyle> Found =
      format::getStyle(Style, Path, "none", "", nullptr, true);
  if (!Found)
    return Found.takeError();
  return applyTo(File, format::reformat(*Found, File.Current, Ranges, Path));
}

llvm::Error Changes::apply(ArrayRef<Edit> Edits, StringRef Style) {
  std::map<std::string, tooling::Replacements> ByFile;
  for (const Edit &Each : std::set(Edits.begin(), Edits.end()))
    if (llvm::Error Failure = ByFile[Each.Path].add(
            {Each.Path, Each.Offset, Each.Length, Each.Text}))
      return Failure;

  for (const auto &[Path, Replacements] : ByFile) {
    if (!Files.contains(Path)) {
      const auto Buffer = llvm::MemoryBuffer::getFile(Path);
      if (!Buffer)
        return llvm::createFileError(Path, Buffer.getError());
      Files[Path] = {(*Buffer)->getBuffer().str(),
                     (*Buffer)->getBuffer().str()};
    }
    const tooling::Replacement &Last = *Replacements.rbegin();
    if (Last.getOffset() + Last.getLength() > Files[Path].Current.size())
      return llvm::createStringError("an edit lies past the end of '" + Path +
                                     "'");
    if (llvm::Error Failure = applyTo(Files[Path], Replacements))
      return Failure;
    if (llvm::Error Failure =
            format(Files[Path], Path, Style, Replacements.getAffectedRanges()))
      return Failure;
  }
  return llvm::Error::success();
}

Overlay Changes::texts() const {
  Overlay Texts;
  for (const auto &[Path, File] : Files)
    Texts[Path] = File.Current;
  return Texts;
}

unsigned Changes::originOf(const std::string &Path, unsigned Offset) const {
  const auto File = Files.find(Path);
  if (File == Files.end())
    return Offset;
  for (const tooling::Replacement &Each : File->second.Edits) {
    if (Offset < Each.getOffset())
      break;
    if (Offset < Each.getOffset() + Each.getReplacementText().size())
      return Each.getOffset();
    Offset += Each.getLength() - Each.getReplacementText().size();
  }
  return Offset;
}

Location Changes::originOf(Location Where) const {
  const auto File = Files.find(Where.Path);
  if (File == Files.end())
    return Where;
  Where.Offset = originOf(Where.Path, Where.Offset);
  StringRef Before = StringRef(File->second.Original).take_front(Where.Offset);
  Before.consume_front(ByteOrderMark);
  Where.Line = Before.count('\n') + 1;
  Where.Column = Before.size() - Before.rfind('\n');
  return Where;
}

/// Two fixes that meet end to end may each count on the other's old text.
static bool touch(const Edit &Left, const Edit &Right) {
  return Left != Right && Left.Offset <= Right.Offset + Right.Length &&
         Right.Offset <= Left.Offset + Left.Length;
}

std::vector<const Finding *> compatibleFixes(ArrayRef<Finding> Findings,
                                             bool AllowsUnsafe) {
  std::vector<const Finding *> Chosen;
  llvm::StringMap<std::vector<Edit>> Taken;
  llvm::SmallPtrSet<const void *, 16> Tried;
  for (const Finding &Found : Findings) {
    if (!Found.Remedy || !(Found.Remedy->Safe || AllowsUnsafe) ||
        !Tried.insert(Found.Remedy->Edits.Shared.get()).second)
      continue;
    const std::vector<Edit> &Edits = Found.Remedy->Edits;
    if (llvm::all_of(Edits,
                     [&](const Edit &Each) {
                       return llvm::is_contained(Taken[Each.Path], Each);
                     }) ||
        llvm::any_of(Edits, [&](const Edit &Each) {
          return llvm::any_of(Taken[Each.Path], [&](const Edit &Other) {
            return touch(Each, Other);
          });
        }))
      continue;
    Chosen.push_back(&Found);
    for (const Edit &Each : Edits)
      Taken[Each.Path].push_back(Each);
  }
  return Chosen;
}

} // namespace clang::cudatidy
