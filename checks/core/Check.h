// The base class of a check, and the interface to the program that runs it.
//
// A check looks things up in the Unit, which all checks share, and describes
// what it finds. The base class removes the repeats that templates and macros
// cause, settles whether a fix is whole, and reports through clang-tidy.

#pragma once

#include "checks/core/Claim.h"
#include "checks/core/Doubts.h"
#include "checks/core/Rule.h"
#include "checks/core/Unit.h"
#include "checks/core/linking/Exchange.h"
#include <deque>

namespace clang::cudatidy {

/// What a program that runs the checks can add to clang-tidy's own handling.
class Host {
public:
  virtual ~Host() = default;
  /// Called once for each check, before the main file is read.
  virtual void beginFile(Preprocessor &PP) {}
  /// Whether this host joins the claims of several translation units.
  virtual bool mergesClaims() const { return false; }
  /// Whether a fix may edit files other than the main one.
  virtual bool editsHeaders() const { return true; }
  /// Null if it knows of no other units.
  virtual OtherUnits *others() { return nullptr; }
  /// The user's files that were read, if it knows them all.
  virtual ArrayRef<FileID> userFiles() const { return {}; }
  virtual void take(Claim Share) {}
  /// Called right after the finding went to the diagnostics engine. Compile
  /// errors inside Explained are consequences of the mistake it reports.
  virtual void take(Finding Found, ArrayRef<Location> Explained) {}
  /// Called once for each check, after its last finding.
  virtual void endFile() {}
};

/// A finding while its check puts it together.
class Report {
public:
  Report &note(SourceLocation Loc, std::string Message);
  Report &notes(ArrayRef<Note> More);
  Report &notes(const Evidence &More);
  /// Keeps the launch that shows a fault of a kernel.
  template <typename Fault> Report &witness(const Fault &Seen) {
    Found.Shown = Seen.witness();
    Found.Replay = Seen.replay(*TU);
    return *this;
  }
  /// Offers a fix, or the reason why there is none.
  Report &fix(Claim Share);
  Report &fix(SharedClaim Share);
  /// Takes the blame for compile errors in Range.
  Report &explains(SourceRange Range);

private:
  friend class Check;
  Report(Unit &TU, SourceLocation Loc, const FunctionDecl *Scope)
      : TU(&TU), Loc(Loc), Scope(Scope) {}

  Unit *TU;
  SourceLocation Loc;
  const FunctionDecl *Scope;
  Finding Found;
  SmallVector<const FunctionDecl *, 2> Helpers;
  SharedClaim Share;
  std::vector<Location> Explained;
};

class Check : public tidy::ClangTidyCheck {
public:
  Check(StringRef Name, tidy::ClangTidyContext *Context)
      : ClangTidyCheck(Name, Context), Context(Context) {}

  /// Creates a check that works for the given host.
  static std::unique_ptr<Check> create(const Rule &Record,
                                       tidy::ClangTidyContext *Context,
                                       std::shared_ptr<Host> Owner);

  /// Runs the check over a parsed file, without walking the system headers.
  void analyse(ASTContext &AST);
  /// What the checks have learnt of the file that was analysed last.
  Unit &unit() const { return *Shared; }

  bool isLanguageVersionSupported(const LangOptions &Language) const final {
    return Language.CPlusPlus;
  }
  void registerPPCallbacks(const SourceManager &Sources, Preprocessor *PP,
                           Preprocessor *Expander) final;
  void registerMatchers(ast_matchers::MatchFinder *Finder) final;
  void check(const ast_matchers::MatchFinder::MatchResult &Result) final;

protected:
  virtual void inspect(Unit &TU) = 0;

  /// Starts a finding. Scope is the function in whose body it was seen: a fix
  /// inside a template must suit all of its instances.
  Report &report(SourceLocation Loc, std::string Message,
                 const FunctionDecl *Scope = nullptr);
  Report &report(const Expr *Node, std::string Message);

  /// Takes part in a fix whose finding may be in another translation unit.
  void contribute(const Claim &Share);

private:
  void bringHome(Report &Entry);
  void absorbRepeats(Report &First, ArrayRef<Report *> Repeats);
  void settleFix(Report &Entry);
  void emit(Report &Entry, bool WithFix);

  tidy::ClangTidyContext *Context;
  std::shared_ptr<Host> Owner;
  std::shared_ptr<Unit> Shared;
  std::deque<Report> Reports;
  std::map<const Claim *, std::variant<Fix, Note>> Resolved;
};

} // namespace clang::cudatidy
