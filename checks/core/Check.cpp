#include "checks/core/Check.h"
#include "checks/core/linking/Elsewhere.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/TimeProfiler.h"
#include <set>

namespace clang::cudatidy {

Report &Report::note(SourceLocation Loc, std::string Message) {
  return notes(Note{TU->locate(Loc), std::move(Message)});
}

Report &Report::notes(ArrayRef<Note> More) {
  for (const Note &Each : More)
    if (!llvm::is_contained(Found.Notes, Each))
      Found.Notes.push_back(Each);
  return *this;
}

Report &Report::notes(const Evidence &More) {
  llvm::append_range(Helpers, More.Helpers);
  return notes(More.Notes);
}

Report &Report::fix(Claim NewShare) { return fix(share(std::move(NewShare))); }

Report &Report::fix(SharedClaim NewShare) {
  Share = std::move(NewShare);
  return *this;
}

Report &Report::explains(SourceRange Range) {
  if (const TokenSpan Span = TU->Raw.in(Range))
    Explained.push_back(TU->locate(
        CharSourceRange::getCharRange(Span.First->Loc, Span.Last->end())));
  return *this;
}

std::unique_ptr<Check> Check::create(const Rule &Record,
                                     tidy::ClangTidyContext *Context,
                                     std::shared_ptr<Host> Owner) {
  std::unique_ptr<Check> Made = Record.Create(Record.Name, Context);
  Made->Owner = std::move(Owner);
  return Made;
}

void Check::registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                                Preprocessor *) {
  Owner->beginFile(*PP);
}

void Check::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void Check::check(const ast_matchers::MatchFinder::MatchResult &Result) {
  analyse(*Result.Context);
}

Report &Check::report(SourceLocation Loc, std::string Message,
                      const FunctionDecl *Scope) {
  Report &Entry = Reports.emplace_back(
      Report(*Shared, Shared->Sources.getFileLoc(Loc), Scope));
  Entry.Found = {getID().str(), std::move(Message), Shared->locate(Loc)};
  return Entry;
}

Report &Check::report(const Expr *Node, std::string Message) {
  return report(Node->getBeginLoc(), std::move(Message),
                Shared->Code.function(Node));
}

void Check::contribute(const Claim &Share) {
  if (Share.Visible != Reach::Unit)
    Owner->take(Share);
}

static bool agree(const Finding &Left, const Finding &Right) {
  return Left.Remedy && Right.Remedy &&
         Left.Remedy->Edits == Right.Remedy->Edits;
}

void Check::analyse(ASTContext &AST) {
  const llvm::TimeTraceScope Timed("Check", getID());
  // The checks of one file keep its Unit alive between them.
  thread_local std::weak_ptr<Unit> Latest;
  Shared = Latest.lock();
  if (!Shared || &Shared->AST != &AST) {
    Latest = Shared =
        std::make_shared<Unit>(AST, Context->getOptions(), Owner->userFiles());
    Shared->get<Elsewhere>().Source = Owner->others();
  }
  inspect(*Shared);

  llvm::MapVector<SourceLocation, SmallVector<Report *, 1>> ByPlace;
  for (Report &Entry : Reports) {
    bringHome(Entry);
    if (Shared->isUsers(Entry.Loc))
      ByPlace[Entry.Loc].push_back(&Entry);
  }
  llvm::StringSet<> Offered;
  for (auto &[Loc, Repeats] : ByPlace) {
    Report &First = *Repeats.front();
    for (Report *Entry : Repeats) {
      settleFix(*Entry);
      // One repeat that differs already rules out the fix.
      if (!First.Found.Remedy ||
          (First.Found.Group.empty() && !agree(First.Found, Entry->Found)))
        break;
    }
    absorbRepeats(First, Repeats);
    // clang-tidy drops a fix that two of its diagnostics carry.
    emit(First, First.Found.Group.empty() || areDiagsSelfContained() ||
                    Offered.insert(First.Found.Group).second);
  }
  Reports.clear();
  Resolved.clear();
  Owner->endFile();
}

/// A fault in another unit's code is reported where this unit brings it about.
void Check::bringHome(Report &Entry) {
  const Elsewhere &Others = Shared->get<Elsewhere>();
  if (Entry.Loc.isInvalid() || !Others.holds(Entry.Loc))
    return;
  std::vector<Note> &Notes = Entry.Found.Notes;
  const auto Own = llvm::find_if(Notes, [&](const Note &Each) {
    return !Each.Where.Path.empty() && !Others.holds(Each.Where.Path);
  });
  Entry.Loc = {};
  if (Own == Notes.end())
    return;
  const Location Fault = std::exchange(Entry.Found.Where, Own->Where);
  Entry.Loc = Shared->rangeOf(Own->Where.Path, Own->Where.Offset, 0).getBegin();
  Entry.Share = nullptr;
  Notes.erase(Own);
  llvm::erase_if(Notes, [&](const Note &Each) { return Each.Where == Fault; });
  Notes.insert(Notes.begin(), {Fault, "it goes wrong here"});
}

void Check::settleFix(Report &Entry) {
  if (!Entry.Share)
    return;
  const Claim &Share = *Entry.Share;
  Finding &Found = Entry.Found;
  Found.Group = Share.Key;
  if (Share.Visible != Reach::Unit && Owner->mergesClaims())
    return;

  const auto [Known, IsNew] = Resolved.try_emplace(&Share);
  if (IsNew)
    Known->second = resolve(&Share);
  std::variant<Fix, Note> Outcome = Known->second;
  auto *Whole = std::get_if<Fix>(&Outcome);
  const std::string Main = Shared
                               ->locate(Shared->Sources.getLocForStartOfFile(
                                   Shared->Sources.getMainFileID()))
                               .Path;
  // The files that include a header are out of sight when it is read alone.
  const bool MayHaveUnseenUses =
      Shared->AST.getLangOpts().IsHeaderFile && !Share.Key.empty();
  if (Share.Visible == Reach::Header || Share.AwaitsDefinition ||
      MayHaveUnseenUses ||
      (Whole && !Owner->editsHeaders() &&
       llvm::any_of(Whole->Edits.paths(),
                    [&](StringRef Path) { return Path != Main; }))) {
    Entry.note(Entry.Loc, "the fix reaches other files: run 'cuda-tidy --fix "
                          "--unsafe-fixes' on the whole project to apply it");
  } else if (!Whole) {
    Entry.notes(std::get<Note>(Outcome));
  } else if (!Whole->Edits.empty()) {
    Whole->Safe &= Share.Visible == Reach::Unit;
    if (const std::optional<Note> Doubt =
            Whole->Safe
                ? doubtAbout(*Shared, Entry.Loc, {Found.Notes, Entry.Helpers})
                : std::nullopt) {
      Whole->Safe = false;
      Entry.notes(*Doubt);
    }
    Found.Remedy = std::move(*Whole);
  }
}

void Check::absorbRepeats(Report &First, ArrayRef<Report *> Repeats) {
  llvm::SmallPtrSet<const FunctionDecl *, 4> Agreeing;
  bool AllAgree = true;
  for (Report *Entry : Repeats) {
    Agreeing.insert(Entry->Scope);
    std::optional<Fix> &Kept = First.Found.Remedy;
    const std::optional<Fix> &Other = Entry->Found.Remedy;
    AllAgree &= agree(First.Found, Entry->Found);
    if (Kept && Other)
      Kept->Safe &= Other->Safe;
    if (Entry != &First)
      llvm::append_range(First.Explained, Entry->Explained);
  }
  const FunctionDecl *Scope = First.Scope;
  if (Scope && Scope->isTemplateInstantiation()) {
    AllAgree &= Agreeing.size() >= Shared->Code.countInstances(Scope);
    if (Shared->isUsers(Scope->getPointOfInstantiation()))
      First.note(Scope->getPointOfInstantiation(),
                 quote(Scope) + " is instantiated here");
  }
  // A grouped fix has already looked at every use.
  if (!AllAgree && First.Found.Remedy && First.Found.Group.empty()) {
    First.Found.Remedy.reset();
    First.note(First.Loc, "no fix: this code has several uses, and one edit "
                          "does not suit them all");
  }
}

namespace {
/// clang-tidy would add an #include once for each fix that carries it.
class OfferedIncludes {
public:
  explicit OfferedIncludes(Unit &) {}

  /// Whether a fix that is applied whenever this one is has the same include.
  bool repeats(const Edit &Change, bool Safe) {
    return Change.Length == 0 &&
           StringRef(Change.Text).starts_with("#include") &&
           (Offered.contains({Change, true}) ||
            !Offered.emplace(Change, Safe).second);
  }

private:
  std::set<std::pair<Edit, bool>> Offered;
};
} // namespace

void Check::emit(Report &Entry, bool WithFix) {
  const Finding &Found = Entry.Found;
  const Fix *Remedy = WithFix && Found.Remedy ? &*Found.Remedy : nullptr;
  SmallVector<FixItHint> Hints;
  if (Remedy)
    for (const Edit &Each : Remedy->Edits)
      if (areDiagsSelfContained() ||
          !Shared->get<OfferedIncludes>().repeats(Each, Remedy->Safe))
        Hints.push_back(FixItHint::CreateReplacement(
            Shared->rangeOf(Each.Path, Each.Offset, Each.Length), Each.Text));

  // An editor names a fix after the diagnostic or note that carries it.
  const bool InEditor = areDiagsSelfContained();
  const bool OnNote = Remedy && (!Remedy->Safe || InEditor);
  diag(Entry.Loc, "%0") << Found.Message
                        << ArrayRef(Hints).take_front(OnNote ? 0
                                                             : Hints.size());
  for (const Note &Each : Found.Notes) {
    const SourceLocation Loc =
        Shared->rangeOf(Each.Where.Path, Each.Where.Offset, 0).getBegin();
    diag(Loc.isValid() ? Loc : Entry.Loc, "%0", DiagnosticIDs::Note)
        << Each.Message;
  }
  if (OnNote)
    diag(Entry.Loc, "%0%select{| (unsafe)}1", DiagnosticIDs::Note)
        << Remedy->Title << (InEditor && !Remedy->Safe) << ArrayRef(Hints);
  Owner->take(Found, Entry.Explained);
}

} // namespace clang::cudatidy
