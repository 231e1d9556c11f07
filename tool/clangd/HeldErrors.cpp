#include "tool/clangd/HeldErrors.h"
#include "clang/AST/DeclBase.h"
#include "clang/Basic/DiagnosticSema.h"

namespace clang::cudatidy {

/// Whether the error is about a name that an #include might supply. clangd can
/// offer that fix only while the parser is at the name.
static bool lacksDeclaration(const Diagnostic &Info) {
  if (llvm::is_contained<unsigned>(
          {diag::err_no_member, diag::err_no_member_suggest,
           diag::err_no_member_template, diag::err_no_member_template_suggest,
           diag::err_typename_nested_not_found},
          Info.getID()))
    return Info.getArgKind(1) == DiagnosticsEngine::ak_declcontext &&
           // NOLINTNEXTLINE(performance-no-int-to-ptr)
           reinterpret_cast<DeclContext *>(Info.getRawArg(1))->isFileContext();
  return isPlainMistake(Info.getID()) ||
         llvm::is_contained<unsigned>(
             {diag::err_no_template, diag::err_no_template_suggest},
             Info.getID());
}

HeldErrors::Copy::Copy(DiagnosticsEngine::Level Level, const Diagnostic &Info)
    : Level(Level), Loc(Info.getLocation()), ID(Info.getID()) {
  Info.FormatDiagnostic(Message);
  // clangd reads the arguments, to offer the header of an incomplete type.
  Arguments.NumDiagArgs = Info.getNumArgs();
  for (unsigned Index = 0; Index < Info.getNumArgs(); ++Index) {
    Arguments.DiagArgumentsKind[Index] = Info.getArgKind(Index);
    if (Info.getArgKind(Index) == DiagnosticsEngine::ak_std_string)
      Arguments.DiagArgumentsStr[Index] = Info.getArgStdStr(Index);
    else
      Arguments.DiagArgumentsVal[Index] = Info.getRawArg(Index);
  }
  llvm::append_range(Arguments.DiagRanges, Info.getRanges());
  llvm::append_range(Arguments.FixItHints, Info.getFixItHints());
}

HeldErrors::HeldErrors(DiagnosticsEngine &Engine)
    : Engine(Engine), Client(*Engine.getClient()) {
  Engine.setClient(this, false);
}

void HeldErrors::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                  const Diagnostic &Info) {
  Traced.HandleDiagnostic(Level, Info);
  if (Level != DiagnosticsEngine::Note) {
    Held.resize(Traced.size());
    HoldsNotes = Level == DiagnosticsEngine::Error && !lacksDeclaration(Info);
  }
  if (HoldsNotes)
    Held.back().emplace_back(Level, Info);
  else
    Client.HandleDiagnostic(Level, Info);
}

void HeldErrors::stopHolding() { Engine.setClient(&Client, false); }

void HeldErrors::release(ArrayRef<Location> Explained) {
  for (const auto &[Error, Copies] : llvm::zip_equal(Traced.take(), Held))
    if (!Error.isExplainedBy(Explained))
      for (const Copy &Each : Copies)
        Client.HandleDiagnostic(Each.Level,
                                Diagnostic(&Engine, Each.Loc, Each.ID,
                                           Each.Arguments, Each.Message));
}

} // namespace clang::cudatidy
