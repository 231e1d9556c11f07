#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/SidesInUse.h"
#include "checks/core/Check.h"
#include "checks/core/Conditionals.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/values/Positions.h"
#include "checks/rewrite/CheckMacro.h"
#include "checks/rewrite/Placement.h"
#include "checks/rewrite/TypeNames.h"

namespace clang::cudatidy {
namespace {

/// Whether OpenACC or OpenMP may run a statement on the GPU. Their pragmas are
/// not parsed.
bool isOffloaded(const Stmt *Node, Unit &TU) {
  for (; Node; Node = TU.Code.parent(Node))
    for (const RawToken *First = TU.Raw.at(Node->getBeginLoc());
         First && First[-1].InDirective;) {
      First = directiveAround(First - 1).First;
      if (First[1].is("pragma") &&
          (First[2].is("acc")
               ? First[3].isAnyOf({"parallel", "kernels", "serial", "loop"})
               : First[2].is("omp") && First[3].is("target") &&
                     !First[4].isAnyOf({"data", "enter", "exit", "update"})))
        return true;
    }
  return false;
}

bool isOnWrongSide(const Access &Use) {
  return Use.Agent == Access::By::Host &&
         Use.Pointer.space() == Space::Device &&
         !Use.Pointer.is(Memory::Kind::Symbol) && !Use.IsGuarded;
}

/// For a read of memory of unknown origin: a use by the GPU, and a copy that
/// has it on the device's side, which managed or mapped memory would not need.
std::vector<Note> showDeviceMemory(const Access &Use, Unit &TU) {
  const Memory *Target = Use.Pointer.Target;
  if (Use.Agent != Access::By::Host || !Use.Reads ||
      Use.Pointer.space() != Space::Unknown ||
      !Use.Pointer.is(Memory::Kind::Unseen) ||
      Use.Node->getType().isVolatileQualified())
    return {};
  const SidesInUse &Uses = TU.get<SidesInUse>();
  const Access *Copy =
      Uses.mayShareMemory() ? nullptr : Uses.copyOnDevice(Target, Use);
  const Access *Kernel =
      Copy ? Uses.dereference(Side::Device, Target, Use) : nullptr;
  // Code that also fills it on the host takes it for memory of both sides.
  if (!Kernel || llvm::any_of(Uses.of(Target), [](const Access *Other) {
        return sideOf(*Other) == Side::Host && Other->Writes;
      }))
    return {};
  return {traceUse(TU, *Kernel), traceUse(TU, *Copy)};
}

Claim useRuntimeFunction(Unit &TU, const Call &Site, bool IsCertain) {
  Editor Edits(TU, "use CUDA's own function");
  if (!IsCertain)
    Edits.guess();
  const bool Copies = nameOf(Site.Callee) == "memcpy";
  if ((!Copies && nameOf(Site.Callee) != "memset") ||
      !isa_and_nonnull<CompoundStmt>(TU.Code.writtenParent(Site.Node)))
    Edits.decline(Site.Node->getBeginLoc(),
                  "copy the data to the host for this call");
  SmallVector<std::string> Arguments;
  for (const Expr *Each : Site.Arguments)
    Arguments.push_back(Edits.keep(Each));
  const std::string Statement = runtimeStatement(
      Edits,
      formatv(Copies ? "cudaMemcpy({0}, cudaMemcpyDefault)" : "cudaMemset({0})",
              llvm::join(Arguments, ", ")),
      Site.Node);
  useDefaultStream(Edits, Site.Node);
  Edits.replace(Site.Node->getSourceRange(),
                StringRef(Statement).drop_back().str());
  return Edits.finish();
}

/// Whether the code around an element converts it to a number by itself.
bool convertsProxy(const Expr *Element, const Unit &TU) {
  const VarDecl *Variable = TU.Code.initialized(Element);
  const Stmt *Parent = TU.Code.writtenParent(Element);
  return Element->getType()->isArithmeticType() &&
         (Variable ? !Variable->getType()->getContainedAutoType()
                   : isa_and_nonnull<BinaryOperator, ExplicitCastExpr>(Parent));
}

Claim goThroughThrust(Unit &TU, const Access &Use) {
  Editor Edits(TU, "let Thrust transfer the element");
  const Expr *Pointer = pointerIn(Use.Node);
  const auto *Element = dyn_cast_or_null<Expr>(TU.Code.writtenParent(Pointer));
  const bool IsWritten = isWrittenTo(asWritten(Use.Node), TU) || Use.Writes;
  if (!Pointer->getType()->isPointerType() || !TU.AST.getLangOpts().CUDA ||
      !isa_and_nonnull<ArraySubscriptExpr, UnaryOperator>(Element) ||
      Element->getType()->isArrayType() ||
      Element->getType()->isPointerType() ||
      (IsWritten &&
       (Element != asWritten(Use.Node) || !isWrittenTo(Element, TU))))
    return Edits
        .decline(Use.Node->getBeginLoc(),
                 "copy the whole object to the host for this")
        .finish();

  if (!IsWritten && !convertsProxy(Element, TU))
    Edits.wrap(Element->getSourceRange(),
               "static_cast<" +
                   typeNameIn(Edits, Element->getType().getUnqualifiedType(),
                              Pointer) +
                   ">(",
               ")");
  const Position Start = positionOf(Pointer, TU);
  if (isa<ArraySubscriptExpr>(Element) && Start.InContainer && !Start.FromEnd &&
      Start.Offset == 0 && variableOf(Start.Base) &&
      holdsAt(Start.Base, Element, TU))
    Edits.replace(Pointer->getSourceRange(), Edits.operand(Start.Base));
  else
    Edits
        .replace(Pointer->getSourceRange(),
                 "thrust::device_pointer_cast(" + Edits.keep(Pointer) + ")")
        .include(Pointer->getBeginLoc(), "thrust/device_ptr.h")
        .include(Pointer->getBeginLoc(), "thrust/device_reference.h");
  useDefaultStream(Edits, Element);
  // The file may not use Thrust yet.
  if (!Use.Pointer.is(Memory::Kind::Elements))
    Edits.guess();
  return Edits.finish();
}

std::string adviceFor(const Reading &Pointer) {
  if (Pointer.is(Memory::Kind::Tensor))
    return "use a copy of the tensor from cpu(), or item() for one value";
  return Pointer.is(Memory::Kind::Elements)
             ? "assign the vector to a thrust::host_vector, use "
               "thrust::copy or cudaMemcpy, or index the vector itself"
             : "move the data with cudaMemcpy or thrust::copy, or "
               "allocate it with cudaMallocManaged";
}

class HostAccessToDeviceMemoryCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Accesses, [&](const Access &Use) {
           return (isOnWrongSide(Use) || !showDeviceMemory(Use, TU).empty()) &&
                  !isOffloaded(Use.Node, TU) &&
                  !isOffloaded(outermostSite(Use.Node, Use.Context), TU);
         })) {
      const Access &Use = Found.Seen;
      const std::vector<Note> Shown = showDeviceMemory(Use, TU);
      Report &Entry =
          report(
              Found.Where,
              formatv("{0} {1} device memory, which the host cannot {2}: the "
                      "program will crash here{3}",
                      TU.quote(pointerIn(Use.Node)),
                      pointerIn(Use.Node)->getType()->isPointerType()
                          ? "points to"
                          : "is in",
                      Use.Writes ? "write" : "read",
                      Shown.empty() ? "" : ", unless the memory is managed"))
              .notes(Shown.empty() ? trace(TU, Found, Use.Pointer)
                                   : traceCalls(TU, Use, Found.Where))
              .notes(Shown)
              .note(Found.Where->getBeginLoc(), adviceFor(Use.Pointer));
      if (!Found.isInPlace() || Use.Pointer.is(Memory::Kind::Tensor))
        continue;
      const std::optional<Call> Site = callOf(Use.Site);
      Entry.fix(Site ? useRuntimeFunction(TU, *Site, Shown.empty())
                     : goThroughThrust(TU, Use));
    }
  }
};

} // namespace

extern const Rule HostAccessToDeviceMemory{
    "cuda-host-access-to-device-memory", Enabled::ByDefault, Fixes::Safe,
    "Host code reads or writes device memory.",
    make<HostAccessToDeviceMemoryCheck>};

} // namespace clang::cudatidy
