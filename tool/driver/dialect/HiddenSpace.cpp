#include "tool/driver/dialect/HiddenSpace.h"

namespace clang::cudatidy {

static bool isSpaceElsewhere(StringRef Word, Preprocessor &PP) {
  const auto Name = PP.getIdentifierTable().find(Word);
  const MacroInfo *Macro = Name == PP.getIdentifierTable().end()
                               ? nullptr
                               : PP.getMacroInfo(Name->second);
  if (!Macro || !Macro->tokens_empty() || Macro->isBuiltinMacro())
    return false;
  // The other arm of the same test ends just above, or starts just below.
  constexpr size_t Reach = 1000;
  const SourceManager &Sources = PP.getSourceManager();
  const auto [File, Offset] =
      Sources.getDecomposedLoc(Macro->getDefinitionLoc());
  const StringRef Near = Sources.getBufferData(File).slice(
      Offset - std::min<size_t>(Offset, Reach), Offset + Reach);
  return Near.contains("__CUDA_ARCH__") &&
         llvm::any_of(llvm::split(Near, '\n'), [&](StringRef Line) {
           StringRef Rest = Line.split("define").second.ltrim();
           return Rest.consume_front(Word) && Rest.ltrim() != Rest &&
                  Rest.contains("__device__");
         });
}

bool hasHiddenSpace(const FunctionDecl *Function, Preprocessor &PP) {
  const SourceManager &Sources = PP.getSourceManager();
  if (!Function->getLocation().isFileID() || Function->isImplicit())
    return false;
  const auto [File, Offset] = Sources.getDecomposedLoc(Function->getLocation());
  const StringRef Before = Sources.getBufferData(File).take_front(Offset);
  const size_t Stop = Before.find_last_of(";{}#/");
  StringRef Lead = Before.drop_front(Stop + 1);
  // The rest of a directive or a comment is no part of the declaration.
  if (Stop != StringRef::npos && StringRef("#/").contains(Before[Stop]))
    Lead = Lead.split('\n').second;
  SmallVector<StringRef> Words;
  llvm::SplitString(Lead, Words, " \t\r\n:>");
  return llvm::any_of(
      Words, [&](StringRef Word) { return isSpaceElsewhere(Word, PP); });
}

} // namespace clang::cudatidy
