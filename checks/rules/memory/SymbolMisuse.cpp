#include "checks/analysis/kernel/Kernels.h"
#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/rewrite/CheckMacro.h"
#include "checks/rewrite/Placement.h"
#include "checks/rewrite/TypeNames.h"

namespace clang::cudatidy {
namespace {

const VarDecl *symbolIn(const Expr *Value) {
  const Expr *Addressed = addressedBy(Value);
  const ValueDecl *Variable =
      variableOf(withoutCasts(Addressed ? Addressed : Value));
  return isDeviceVariable(Variable) ? cast<VarDecl>(Variable) : nullptr;
}

/// A kernel may name the symbol itself, and leave its argument alone. An
/// instance that is past the budget may do so too.
bool mayBeIgnored(const Access &Use, Unit &TU) {
  const std::optional<Launch> Start =
      Use.Site ? launchOf(Use.Site, TU) : std::nullopt;
  if (!Start || Start->isRejected() || Use.IsIndirect)
    return false;
  const Kernels::Entry *Known = TU.get<Kernels>().judged(Start->Callee);
  if (!Known)
    return Start->Callee->isTemplateInstantiation();
  const kernel::Model &Kernel = Known->Code->Kernel;
  const size_t Position =
      llvm::find(Start->Arguments, Use.Node) - Start->Arguments.begin();
  auto IsGiven = [&](const kernel::Buffer &Each) {
    return Each.Pointer && Each.Pointer->Argument == Position;
  };
  return !Known->Code->IsCut && llvm::any_of(Kernel.Buffers, IsGiven) &&
         llvm::none_of(Kernel.Buffers,
                       [&](const kernel::Buffer &Each) {
                         return IsGiven(Each) && Each.IsLost;
                       }) &&
         llvm::none_of(Kernel.Accesses, [&](const kernel::Access &Each) {
           return IsGiven(Kernel.Buffers[Each.Buffer]);
         });
}

bool usesHostShadow(const Access &Use, Unit &TU) {
  return Use.Pointer.is(Memory::Kind::Symbol) && !mayBeIgnored(Use, TU) &&
         !(Use.Agent == Access::By::Host &&
           Use.Pointer.Target->Type.isConstQualified());
}

Claim copyBySymbol(Unit &TU, const Access &Use, const ApiCall &Site) {
  Editor Edits(TU, "use the function for symbols");
  const bool IsAsync = Site.Api->Name == "cudaMemcpyAsync";
  if ((!IsAsync && Site.Api->Name != "cudaMemcpy") || !Site[Role::Bytes])
    return Edits
        .decline(Use.Node->getBeginLoc(),
                 "get its address with cudaGetSymbolAddress")
        .finish();
  return Edits
      .replace(Site.Name->getSourceRange(),
               formatv("cudaMemcpy{0}Symbol{1}", Use.Writes ? "To" : "From",
                       IsAsync ? "Async" : "")
                   .str())
      .replace(Use.Node->getSourceRange(),
               Edits.name(symbolIn(Use.Node), Use.Node->getBeginLoc()))
      .insertAfter(Site[Role::Bytes]->getSourceRange(), ", 0")
      .finish();
}

/// Declares a local before the use, has the runtime fill it, and returns its
/// name.
std::string addLocal(Editor &Edits, const Access &Use, StringRef Word,
                     StringRef Start, const char *Fill, QualType Type) {
  Unit &TU = Edits.TU;
  const ValueDecl *Symbol = Use.Pointer.Target->Variable;
  const SourceLocation Near = Use.Node->getBeginLoc();
  std::string Name =
      Edits.freshName(nameOf(Symbol), Word, TU.Code.owner(Use.Node), Near);
  std::string Declaration;
  llvm::raw_string_ostream Out(Declaration);
  Type.print(Out, TU.AST.getPrintingPolicy(), Name);
  Declaration += Start;
  Edits.addLineBefore(
      Use.Node,
      Declaration + ";\n" +
          runtimeStatement(Edits, formatv(Fill, Name, Edits.name(Symbol, Near)),
                           Use.Node),
      Timing::Early);
  return Name;
}

Claim passAddress(Unit &TU, const Access &Use) {
  Editor Edits(TU, "ask the runtime for its device address");
  const QualType Pointee = pointeeOf(withoutCasts(Use.Node)->getType());
  if (Pointee.isNull() || Use.Agent == Access::By::HostAlgorithm)
    return Edits
        .decline(Use.Node->getBeginLoc(),
                 "get its address with cudaGetSymbolAddress")
        .finish();
  const std::string Name = addLocal(Edits, Use, "address", " = nullptr",
                                    "cudaGetSymbolAddress((void **)&{0}, {1})",
                                    TU.AST.getPointerType(Pointee));
  return Edits.replace(withoutCasts(Use.Node)->getSourceRange(), Name).finish();
}

/// The expressions that are written to on some path.
struct WrittenPlaces {
  explicit WrittenPlaces(Unit &TU) {
    for (const Access &Use : TU.get<MemoryFacts>().Accesses)
      if (Use.Writes)
        Nodes.insert(Use.Node);
  }

  llvm::DenseSet<const Expr *> Nodes;
};

Claim transferValue(Unit &TU, const Access &Use) {
  Editor Edits(TU, "copy its value through the runtime");
  const ValueDecl *Symbol = Use.Pointer.Target->Variable;
  useDefaultStream(Edits, Use.Node);
  const auto *Assignment =
      dyn_cast_or_null<BinaryOperator>(TU.Code.writtenParent(Use.Node));
  const bool IsAssigned = Assignment && Assignment->isAssignmentOp() &&
                          Assignment->getLHS() == Use.Node;
  const QualType Type = Symbol->getType().getUnqualifiedType();
  if (IsAssigned && Assignment->getOpcode() == BO_Assign &&
      variableOf(Use.Node) == Symbol &&
      isa_and_nonnull<CompoundStmt>(TU.Code.writtenParent(Assignment))) {
    const std::string Name =
        Edits.freshName(nameOf(Symbol), "value", TU.Code.owner(Use.Node),
                        Use.Node->getBeginLoc());
    return Edits
        .replace(Use.Node->getSourceRange(),
                 typeNameIn(Edits, Type, Use.Node) + " " + Name)
        .surround(
            Assignment, {},
            {{"",
              runtimeStatement(
                  Edits,
                  formatv("cudaMemcpyToSymbol({0}, &{1}, sizeof({1}))",
                          Edits.name(Symbol, Use.Node->getBeginLoc()), Name),
                  Assignment)}})
        .finish();
  }
  const Expr *Named = pointerIn(Use.Node);
  while (isa<ArraySubscriptExpr, MemberExpr>(Named = asWritten(Named)))
    Named = cast<Expr>(*Named->child_begin());
  if (IsAssigned || Use.Writes || variableOf(Named) != Symbol ||
      TU.get<WrittenPlaces>().Nodes.contains(Use.Node))
    return Edits
        .decline(Use.Node->getBeginLoc(), "use cudaMemcpyToSymbol to change it")
        .finish();
  const std::string Name =
      addLocal(Edits, Use, "value", "",
               "cudaMemcpyFromSymbol(&{0}, {1}, sizeof({0}))", Type);
  return Edits.replace(Named->getSourceRange(), Name).finish();
}

class SymbolMisuseCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const ApiCall &Site : TU.get<RuntimeApi>().calls())
      if (Site[Role::Symbol] && TU.get<RuntimeApi>().find(Site.Callee))
        inspectSymbolArgument(TU, Site);
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Accesses,
                [&](const Access &Use) { return usesHostShadow(Use, TU); })) {
      const Access &Use = Found.Seen;
      const ValueDecl *Symbol = Use.Pointer.Target->Variable;
      Report &Entry =
          report(
              Found.Where,
              formatv(
                  "{0} lives on the GPU, and in host code its name gives {1}",
                  quote(Symbol),
                  Use.Site ? "a host address that the GPU cannot use"
                           : "a stand-in that the GPU never sees"))
              .notes(trace(TU, Found, Use.Pointer));
      if (!Found.isInPlace() || (Use.Site && symbolIn(Use.Node) != Symbol))
        continue;
      const std::optional<Call> Site = callOf(Use.Site);
      const ApiFunction *Row =
          Site ? TU.get<RuntimeApi>().find(Site->Callee) : nullptr;
      Entry.fix(!Site ? transferValue(TU, Use)
                : Row && Row->Does != ApiFunction::Effect::Set
                    ? copyBySymbol(TU, Use, {*Site, Row})
                    : passAddress(TU, Use));
    }
  }

  void inspectSymbolArgument(Unit &TU, const ApiCall &Site) {
    const Expr *Argument = Site[Role::Symbol];
    const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Argument));
    Editor Edits(TU, "pass the variable itself");
    std::string Problem;
    if (const auto *Text = dyn_cast<StringLiteral>(definingValue(Argument, TU));
        Text && Text->isOrdinary()) {
      Problem = "a string";
      llvm::SmallSetVector<const VarDecl *, 1> Named;
      for (const VarDecl *Each : TU.Code.declared<VarDecl>(Text->getString()))
        if (isDeviceVariable(Each))
          Named.insert(Each->getCanonicalDecl());
      if (Named.size() == 1)
        Edits.replace(Argument->getSourceRange(),
                      Edits.name(Named[0], Argument->getBeginLoc()));
      else
        Edits.decline(Argument->getBeginLoc(),
                      Named.empty()
                          ? "no device variable has this name"
                          : "several device variables have this name");
    } else if (addressedBy(Argument) && symbolIn(Argument) &&
               Site.Callee->getPrimaryTemplate()) {
      // The overload for C++ takes a reference, and so sees a temporary.
      Problem = "its address";
      Edits.replace(Argument->getSourceRange(),
                    Edits.keep(addressedBy(Argument)));
    } else if (Variable && !isDeviceVariable(Variable) &&
               !isManagedVariable(Variable) && !isa<ParmVarDecl>(Variable) &&
               !Variable->getType()->isReferenceType() &&
               !Variable->getType()->isVoidPointerType() &&
               !Variable->hasExternalStorage()) {
      Problem = "the host variable " + quote(Variable);
      Edits.decline(Argument->getBeginLoc(),
                    "for a device pointer, use cudaMemcpy");
    } else {
      return;
    }
    report(Argument,
           formatv("{0} needs a __device__ or __constant__ variable itself, "
                   "and will fail with {1}",
                   Site.Api->Name, Problem))
        .fix(Edits.finish());
  }
};

} // namespace

extern const Rule SymbolMisuse{
    "cuda-symbol-misuse", Enabled::ByDefault, Fixes::Safe,
    "Host code uses a device variable as a value, an address or a string.",
    make<SymbolMisuseCheck>};

} // namespace clang::cudatidy
