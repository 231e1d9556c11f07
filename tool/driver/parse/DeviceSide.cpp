#include "tool/driver/parse/DeviceSide.h"
#include "checks/core/Sides.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticLex.h"

namespace clang::cudatidy {

void siftDeviceSide(std::vector<Finding> &Findings, const Intake &Read,
                    ASTContext &AST) {
  if (Findings.empty())
    return;
  const SourceManager &Sources = AST.getSourceManager();
  auto Extent = [&](SourceRange Range) {
    const CharSourceRange Whole = Sources.getExpansionRange(Range);
    return locate(Sources, Whole.getBegin(),
                  Sources.getFileOffset(Whole.getEnd()) -
                      Sources.getFileOffset(Whole.getBegin()) + 1);
  };
  std::vector<Location> Kept;
  std::vector<Location> Host;
  llvm::transform(Read.SideTests, std::back_inserter(Kept), Extent);
  const tidy::ClangTidyOptions Plain;
  Unit TU(AST, Plain, Read.Files);
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>()) {
    if (Function->isImplicit() || !Function->doesThisDeclarationHaveABody())
      continue;
    // Clang marks every lambda for both sides.
    const auto *Device = Function->getAttr<CUDADeviceAttr>();
    const bool OnDevice = Function->hasAttr<CUDAGlobalAttr>() ||
                          (Device && !Device->isImplicit());
    if (OnDevice)
      Kept.push_back(Extent(Function->getSourceRange()));
    else if (AST.getDiagnostics().hasErrorOccurred() ||
             !TU.get<Sides>().isParsedFor(Side::Host, Function))
      Host.push_back(Extent(Function->getSourceRange()));
  }
  llvm::erase_if(Findings, [&](const Finding &Found) {
    auto Holds = [&](const Location &Range) {
      return Range.contains(Found.Where);
    };
    return llvm::any_of(Host, Holds) && llvm::none_of(Kept, Holds);
  });
}

void siftDeviceSide(std::vector<CompileError> &Errors) {
  // The architecture may be a guess, and a reserved name may be nvcc's own.
  if (!Errors.empty() &&
      (Errors.front().MayBeExplained || Errors.front().Places.empty() ||
       Errors.front().ID == diag::err_pp_hash_error ||
       StringRef(Errors.front().Shown.Message).contains("'__")))
    Errors.clear();
}

} // namespace clang::cudatidy
