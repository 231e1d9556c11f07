#include "tool/driver/parse/CompileErrors.h"
#include "checks/core/Unit.h"
#include "tool/driver/dialect/Waivers.h"

namespace clang::cudatidy {

bool CompileError::isExplainedBy(ArrayRef<Location> Ranges) const {
  return MayBeExplained && llvm::any_of(Places, [&](const Location &Place) {
           return llvm::any_of(Ranges, [&](const Location &Range) {
             return Range.contains(Place);
           });
         });
}

bool isPlainMistake(unsigned ID) {
  return ID < diag::DIAG_START_AST ||
         llvm::is_contained<unsigned>({diag::err_undeclared_var_use,
                                       diag::err_undeclared_var_use_suggest,
                                       diag::err_unknown_typename,
                                       diag::err_unknown_typename_suggest},
                                      ID);
}

/// Whether a note says how the compiler came to the code with the error.
static bool tracesCause(const Diagnostic &Info) {
  const StringRef Text =
      Info.getDiags()->getDiagnosticIDs()->getDescription(Info.getID());
  return Text.starts_with("in ") || Text.starts_with("while ") ||
         Text.contains("called by");
}

void CompileErrors::finishLast() {
  // Clang prints a stack only when it differs from the one before.
  if (Errors.size() > 1 && Errors.back().Places.empty())
    Errors.back().Places = Errors[Errors.size() - 2].Places;
  if (!Errors.empty() && !Errors.back().Places.empty())
    Errors.back().Shown.Where = Errors.back().Places.front();
}

void CompileErrors::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                     const Diagnostic &Info) {
  if (Level != DiagnosticsEngine::Note)
    TakesNotes = Level >= DiagnosticsEngine::Error &&
                 !(Instance && Instance->hasSema() &&
                   isWaived(Info, Instance->getSema()));
  if (!TakesNotes || (Level == DiagnosticsEngine::Note && !tracesCause(Info)))
    return;
  Location Where;
  bool IsUsers = false;
  if (Info.getLocation().isValid() && Info.hasSourceManager()) {
    const SourceManager &Sources = Info.getSourceManager();
    const SourceLocation Loc = Sources.getFileLoc(Info.getLocation());
    Where = locate(Sources, Loc, 0);
    IsUsers = !Where.Path.empty() && !Sources.isInSystemHeader(Loc);
  }
  if (Level != DiagnosticsEngine::Note) {
    finishLast();
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Errors.push_back({{Where, Message.str().str()},
                      {},
                      !isPlainMistake(Info.getID()),
                      Info.getID()});
    if (Level == DiagnosticsEngine::Fatal && !Fatal)
      Fatal = Errors.back().Shown;
  }
  if (IsUsers)
    Errors.back().Places.push_back(Where);
}

std::vector<Note> CompileErrors::shown() const {
  std::vector<Note> All;
  llvm::transform(Errors, std::back_inserter(All),
                  std::mem_fn(&CompileError::Shown));
  return All;
}

std::vector<CompileError> CompileErrors::take() {
  finishLast();
  return std::move(Errors);
}

} // namespace clang::cudatidy
