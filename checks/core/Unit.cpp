#include "checks/core/Unit.h"
#include "checks/core/Settings.h"
#include "clang/Lex/Lexer.h"

namespace clang::cudatidy {

Unit::Unit(ASTContext &Context, const tidy::ClangTidyOptions &Options,
           ArrayRef<FileID> Read)
    : AST(Context), Sources(Context.getSourceManager()), Code(Context),
      Raw(Sources, Context.getLangOpts()), Read(Read), Options(Options) {}

StringRef Unit::setting(StringRef Name) const {
  assert(llvm::is_contained(SettingNames, Name) && "add it to Settings.h");
  const auto Found = Options.CheckOptions.find((SettingPrefix + Name).str());
  return Found == Options.CheckOptions.end() ? StringRef()
                                             : Found->second.Value;
}

bool Unit::encloses(const Stmt *Node, SourceLocation Loc) const {
  const CharSourceRange Range =
      Sources.getExpansionRange(Node->getSourceRange());
  return Sources.isPointWithin(Sources.getExpansionLoc(Loc), Range.getBegin(),
                               Range.getEnd());
}

CharSourceRange Unit::written(SourceRange Range) const {
  return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Range),
                                  Sources, AST.getLangOpts());
}

StringRef Unit::text(SourceRange Range) const {
  return asSaved(
      Lexer::getSourceText(written(Range), Sources, AST.getLangOpts()));
}

static PrintingPolicy plainPolicy(const ASTContext &AST) {
  PrintingPolicy Policy = AST.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  Policy.SuppressImplicitBase = true;
  Policy.AnonymousTagLocations = false;
  Policy.SuppressInlineNamespace =
      static_cast<unsigned>(PrintingPolicy::SuppressInlineNamespaceMode::All);
  return Policy;
}

std::string Unit::quote(const Expr *Value) const {
  constexpr size_t Longest = 60;
  Value = asWritten(Value);
  std::string Text = text(Value->getSourceRange()).str();
  if (Text.empty()) {
    llvm::raw_string_ostream Out(Text);
    Value->printPretty(Out, nullptr, plainPolicy(AST));
  }
  SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words);
  const std::string Line = llvm::join(Words, " ");
  return "'" +
         (Line.size() > Longest ? Line.substr(0, Longest) + "..." : Line) + "'";
}

std::string Unit::spell(QualType Type) const {
  return Type.getAsString(plainPolicy(AST));
}

Location Unit::locate(SourceLocation Loc) {
  if (Loc.isInvalid())
    return {};
  Loc = Sources.getFileLoc(Loc);
  return locate(Lexer::getAsCharRange(Loc, Sources, AST.getLangOpts()));
}

Location Unit::locate(CharSourceRange FileRange) {
  if (FileRange.isInvalid())
    return {};
  Location Where =
      cudatidy::locate(Sources, FileRange.getBegin(),
                       Sources.getFileOffset(FileRange.getEnd()) -
                           Sources.getFileOffset(FileRange.getBegin()));
  FilesByPath.try_emplace(Where.Path, Sources.getFileID(FileRange.getBegin()));
  return Where;
}

CharSourceRange Unit::rangeOf(StringRef Path, unsigned Offset,
                              unsigned Length) const {
  if (Path.empty())
    return {};
  const FileID File = FilesByPath.lookup(Path);
  return CharSourceRange::getCharRange(
      Sources.getComposedLoc(File, Offset),
      Sources.getComposedLoc(File, Offset + Length));
}

Location locate(const SourceManager &Sources, SourceLocation Loc,
                unsigned Length) {
  const auto [File, Offset] = Sources.getDecomposedLoc(Loc);
  const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return {};
  Location Where{Sources.getFileManager().getCanonicalName(*Entry).str(),
                 Offset, Length, Sources.getLineNumber(File, Offset),
                 Sources.getColumnNumber(File, Offset)};
  if (Where.Line == 1 && Offset >= ByteOrderMark.size() &&
      Sources.getBufferData(File).starts_with(ByteOrderMark))
    Where.Column -= ByteOrderMark.size();
  return Where;
}

std::string quote(const NamedDecl *Declaration) {
  return "'" + Declaration->getNameAsString() + "'";
}

} // namespace clang::cudatidy
