#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "checks/cuda/ExecutionSpace.h"

namespace clang::cudatidy {

bool Access::overruns() const {
  // A later pass of a loop has a moving offset, and may never happen.
  if (!Bytes || !Pointer.Now.Size ||
      (Pointer.Now.Size->constant() && !Pointer.Number->constant()))
    return false;
  const Term End = *Pointer.Number + *Bytes;
  // An unknown in an index may be zero, but one in a length is there to count.
  return (End - *Pointer.Now.Size).minimum() > 0 ||
         (Pointer.Number->constant() && End.exceeds(*Pointer.Now.Size));
}

MemoryFacts::MemoryFacts(Unit &TU)
    : DeviceReadsHostMemory(TU.setting("PageableMemoryAccess") == "true") {
  const auto Owned =
      std::make_shared<std::pair<std::deque<Block>, llvm::BumpPtrAllocator>>();
  Storage = Owned;
  Ledger Out{TU, *this, Owned->first, Owned->second, Holders(TU)};
  for (const Call &Site : TU.get<Calls>().All) {
    Out.MayRegister |= nameOf(Site.Callee) == "cudaHostRegister";
    Out.MayReserve |= nameOf(Site.Callee) == "reserve";
  }
  for (const GotoStmt *Goto : TU.Code.all<GotoStmt>())
    if (TU.Sources.isBeforeInTranslationUnit(Goto->getLabel()->getLocation(),
                                             Goto->getBeginLoc()))
      Out.LoopLabels.insert(Goto->getLabel());
  Out.HasManagedVariables =
      llvm::any_of(TU.Code.declared<VarDecl>(), isManagedVariable);
  // Code that turns flags into template arguments has thousands of instances.
  constexpr unsigned MostInstances = 64;
  llvm::DenseMap<SourceLocation, unsigned> Instances;
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>())
    if (Function->doesThisDeclarationHaveABody() && Function->getBody() &&
        !Function->isDependentContext() && !Function->isDefaulted() &&
        runsOnlyOnHost(Function) &&
        TU.get<Sides>().isParsedFor(Side::Host, Function) &&
        ++Instances[Function->getLocation()] <= MostInstances)
      Interpreter(Out).analyse(Function);
  Out.Held.resolve(Owned->first, Out.MayRegister);
}

} // namespace clang::cudatidy
