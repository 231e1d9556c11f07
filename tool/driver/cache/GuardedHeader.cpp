#include "tool/driver/cache/GuardedHeader.h"
#include "tool/driver/cache/ProjectHeader.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"

namespace clang::cudatidy {

void GuardedHeader::supply(Compiler &Clang) const {
  PreprocessorOptions &Options = Clang.Invocation->getPreprocessorOpts();
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  Options.ImplicitPCHInclude = Offer.Header->Precompiled.Path;
  Clang.Disk->ignore(Options.ImplicitPCHInclude);
  if (!Offer.Own)
    return;
  Options.ImplicitPCHInclude = Offer.Own->Precompiled.Path;
  Clang.Disk->ignore(Options.ImplicitPCHInclude);
  // The command's macros are in it, and it may have changed them since.
  Options.Macros.clear();
}

void GuardedHeader::watch(Preprocessor &PP) {
  auto Owned = std::make_unique<SharingGuard>(Offer, PP);
  Guard = Owned.get();
  if (Offer.Own)
    Guard->resume(Offer.Own->Guarded);
  PP.addPPCallbacks(std::move(Owned));
}

bool GuardedHeader::finish(CompilerInstance &Instance, Intake &Read) {
  return Guard->approves(Instance.getASTContext()) &&
         (!Offer.Own || Offer.Own->restore(Instance, Read));
}

} // namespace clang::cudatidy
