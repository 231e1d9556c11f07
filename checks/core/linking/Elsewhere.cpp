#include "checks/core/linking/Elsewhere.h"
#include "clang/Index/USRGeneration.h"

namespace clang::cudatidy {

const Answer *Elsewhere::ask(const Question &Asked) {
  if (!Source)
    return nullptr;
  const auto [Entry, IsNew] = Answers.try_emplace(Asked);
  auto &[Position, Given] = Entry->second;
  if (IsNew) {
    Position = Answers.size() - 1;
    Given = Source->ask(Asked);
  }
  if (Log)
    Log->insert(Position);
  return Given ? &*Given : nullptr;
}

const Answer *Elsewhere::askAbout(const FunctionDecl *Function,
                                  StringRef Prefix) {
  if (!Source)
    return nullptr;
  if (const StandIn *Made = standIn(Function))
    return ask({Question::About::Export, Prefix.str() + keyOf(Function), "",
                Made->Definer});
  // The body of an instance that was over budget is not in another unit either.
  if (Function->getTemplateSpecializationKind() == TSK_ImplicitInstantiation &&
      patternOf(Function)->isDefined())
    return nullptr;
  if (Function->isDefined() || !Function->isExternallyVisible() ||
      Function->isInlined() || Function->isTemplated() ||
      Function->isInvalidDecl() || !TU.isUsers(Function->getLocation()))
    return nullptr;
  Question Asked = questionAbout(Function, Question::About::Function);
  Asked.Key.insert(0, Prefix);
  return ask(Asked);
}

Question Elsewhere::questionAbout(const NamedDecl *Declaration,
                                  Question::About Is) {
  const std::string Scope =
      nameOf(dyn_cast<NamedDecl>(
                 Declaration->getDeclContext()->getRedeclContext()))
          .str();
  Question Asked{Is, keyOf(Declaration), nameOf(Declaration).str(), Scope};
  if (Asked.Name.empty())
    Asked.Name = isa<CXXConstructorDecl, CXXDestructorDecl>(Declaration)
                     ? Scope
                     : "operator";
  if (const SourceLocation First = TU.Sources.getExpansionLoc(
          Declaration->getCanonicalDecl()->getLocation());
      !TU.Sources.isWrittenInMainFile(First))
    Asked.Header = TU.locate(First).Path;
  return Asked;
}

std::vector<unsigned> Elsewhere::questionsAboutCalls() const {
  std::vector<unsigned> Positions;
  for (const auto &[Asked, Entry] : Answers)
    if (Asked.Is == Question::About::Function)
      Positions.push_back(Entry.first);
  return Positions;
}

const std::string &Elsewhere::keyOf(const NamedDecl *Declaration) {
  const auto [Entry, IsNew] = Keys.try_emplace(Declaration->getCanonicalDecl());
  if (!IsNew)
    return Entry->second;
  SmallString<128> Key;
  if (Declaration->isExternallyVisible()) {
    index::generateUSRForDecl(Declaration, Key);
  } else {
    // Such a USR has only the name of the file, and may have an offset in it.
    Key = TU.locate(TU.Sources.getLocForStartOfFile(TU.Sources.getMainFileID()))
              .Path;
    llvm::raw_svector_ostream Out(Key);
    if (const auto *Function = dyn_cast_or_null<FunctionDecl>(
            Declaration->getParentFunctionOrMethod()))
      Out << ':' << keyOf(Function);
    Declaration->getNameForDiagnostic(Out << ':', TU.AST.getPrintingPolicy(),
                                      true);
    if (const auto *Function = dyn_cast<FunctionDecl>(Declaration))
      Out << TU.spell(Function->getType());
  }
  return Entry->second = Key.str();
}

FileID Elsewhere::open(const std::string &Path) {
  SourceManager &Sources = TU.AST.getSourceManager();
  if (Files.empty())
    for (const FileID Own : TU.Code.files())
      Files.try_emplace(TU.locate(Sources.getLocForStartOfFile(Own)).Path, Own);
  const auto [Entry, IsNew] = Files.try_emplace(Path);
  if (IsNew)
    if (const auto File = Sources.getFileManager().getOptionalFileRef(Path)) {
      // Clang can order two locations only if one file includes the other.
      Entry->second = Sources.createFileID(
          *File, Sources.getLocForEndOfFile(Sources.getMainFileID()),
          SrcMgr::C_User);
      Opened.insert(Path);
      Foreign.insert(Entry->second);
    }
  return Entry->second;
}

SourceRange Elsewhere::rangeOf(const Location &Where) {
  const FileID File = Where.Path.empty() ? FileID() : open(Where.Path);
  if (File.isInvalid() ||
      Where.Offset + Where.Length >= TU.Sources.getFileIDSize(File))
    return {};
  return {TU.Sources.getComposedLoc(File, Where.Offset),
          TU.Sources.getComposedLoc(File, Where.Offset + Where.Length)};
}

} // namespace clang::cudatidy
