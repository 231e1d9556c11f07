// Starts the interpreter from each host function of a unit.

#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "checks/analysis/summary/replay/SharedHolders.h"
#include "checks/core/linking/Elsewhere.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/TimeProfiler.h"

namespace clang::cudatidy {

/// What a constructor allocates, its class's destructor should release.
static void destroyNewObject(Machine &Mem, Interpreter &In,
                             const CXXConstructorDecl *Constructor) {
  const CXXRecordDecl *Class = Constructor->getParent();
  const Value &This = In.Top->This;
  const FunctionDecl *Destructor =
      Class->getDestructor() && Class->getDestructor()->isUserProvided()
          ? In.Funcs.bodyToFollow(Class->getDestructor(), nullptr)
          : nullptr;
  if (!Destructor || This.Target->Exposed != Exposure::Private)
    return;
  // Other members may run in between, so what the destructor does proves
  // nothing.
  Events &Seen = Mem.Facts;
  Events Earlier = std::exchange(Seen, {});
  In.Objs.destroy(This, Constructor->getFunctionObjectParameterType(),
                  Destructor->getBody());
  Seen = std::move(Earlier);
  for (const FieldDecl *Field : Class->fields()) {
    const Value Place = Mem.fieldOf(This, Field);
    const Value Left =
        Field->getType()->isPointerType() ? Mem.Heap.read(Place) : Value();
    Mem.Heap.write(Place, {});
    Mem.Lost.check(Left, Destructor->getBody(), Constructor, Field);
  }
}

static void analyse(Machine &Mem) {
  const llvm::TimeTraceScope Timed(
      "MemoryOfFunction", [&] { return Mem.Root->getQualifiedNameAsString(); });
  Interpreter In(Mem);
  CallFrame Root{Mem.Root};
  In.Top = &Root;
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Mem.Root);
  Root.This = Mem.conjure(Mem.TU.AST.VoidPtrTy, nullptr);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Mem.Root);
      Method && Method->isImplicitObjectMemberFunction())
    Root.This.Target->GivenAs = Mem.TU.AST.getLValueReferenceType(
        Method->getFunctionObjectParameterType());
  if (Constructor)
    Root.This.Target->Exposed = Exposure::Private;
  Root.Result = Mem.makeObject(Mem.Root->getReturnType(), nullptr);
  In.Funcs.enter({});
  if (Constructor)
    destroyNewObject(Mem, In, Constructor);
  assert(!Mem.Context && !Mem.Device && Mem.LoopDepth == 0 &&
         Root.Jumps.empty() && "all that was entered has been left");
}

MemoryFacts::MemoryFacts(Unit &TU)
    : DeviceReadsHostMemory(TU.setting("PageableMemoryAccess") == "true") {
  const llvm::TimeTraceScope Timed("MemoryFacts");
  const auto Kept = std::make_shared<Records>();
  Storage = Kept;
  Held = std::make_shared<Holders>(TU);
  // Code that turns flags into template arguments has thousands of instances.
  constexpr unsigned FewestInstances = 4;
  constexpr unsigned MostInstances = 64;
  constexpr int64_t StepsPerTemplate = 60'000;
  llvm::DenseMap<SourceLocation, std::pair<unsigned, int64_t>> Templates;
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>()) {
    if (!Function->doesThisDeclarationHaveABody() || !Function->getBody() ||
        Function->isDependentContext() || Function->isDefaulted() ||
        !runsOnlyOnHost(Function) ||
        !TU.get<Sides>().isParsedFor(Side::Host, Function))
      continue;
    const llvm::SaveAndRestore Logged(TU.get<Elsewhere>().Log,
                                      &Held->startLog());
    Machine Mem(TU, *this, *Kept, *Held, Function);
    auto &[Instances, Steps] = Templates[Function->getLocation()];
    ++Instances;
    if (Instances <= MostInstances &&
        (Instances <= FewestInstances || Steps <= StepsPerTemplate))
      analyse(Mem);
    else
      Mem.reach(Limit::Instances, nullptr);
    Steps += Mem.Steps.spent() + Mem.OtherSteps.spent();
  }
  Held->resolve(Kept->Blocks);
  resolveSharedHolders(TU, *this, Kept->Blocks);
}

} // namespace clang::cudatidy
