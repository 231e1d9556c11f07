#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/HostMemoryOnDevice.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/core/Check.h"
#include "checks/cuda/values/Positions.h"
#include "checks/rewrite/Placement.h"
#include "checks/rewrite/containers/Parts.h"

namespace clang::cudatidy {
namespace {

/// The device pointers that the same host memory is copied to and from.
struct Partners {
  llvm::SmallSetVector<const ValueDecl *, 2> Variables;
  bool IsUploaded = false;
  bool IsDownloaded = false;
};

Partners partnersOf(Unit &TU, const Access &Use) {
  Partners Found;
  for (const ApiUse &Copy : TU.get<MemoryFacts>().ApiUses)
    for (const auto &[Host, Other] :
         {std::pair(Role::Source, Role::Destination),
          std::pair(Role::Destination, Role::Source)})
      if (Copy[Host] && Copy[Other] &&
          Copy[Host]->Target == Use.Pointer.Target &&
          Copy[Other]->space() == Space::Device) {
        const bool IsWhole = Copy[Host]->Number == Use.Pointer.Number &&
                             Copy.Context == Use.Context;
        Found.Variables.insert(
            IsWhole ? variableOf(withoutCasts(Copy.Site[Other])) : nullptr);
        (Host == Role::Source ? Found.IsUploaded : Found.IsDownloaded) = true;
      }
  return Found;
}

void passDeviceCopy(Editor &Edits, const Access &Use, const Launch &Start,
                    bool Writes) {
  Unit &TU = Edits.TU;
  const Position At = positionOf(Use.Node, TU);
  const Expr *Addressed = addressedBy(definingValue(Use.Node, TU));
  const Expr *Object = At.InContainer ? At.Base
                       : Addressed    ? Addressed
                                      : definingValue(Use.Node, TU);
  const auto Kind = containerOf(Object->getType());
  if (Use.Pointer.Number != Term() || !variableOf(Object) ||
      !isInScope(variableOf(Object), Start.Node, TU) ||
      (Writes && Start.Stream) ||
      !(Kind ? Kind->IsVector
             : Addressed || Object->getType()->isConstantArrayType())) {
    Edits.decline(Use.Node->getBeginLoc(),
                  "it is not clear how much memory to copy, or when");
    return;
  }
  const Part Whole;
  Edits.need(Whole.when(Part::Need::Flat));
  Edits.need(Whole.when(Writes ? Part::Need::Write : Part::Need::Read));
  const std::string Copy =
      stageOnDevice(Edits, Whole, sourceOf(Edits, Object, Start.Node));
  Edits.replace(withoutCasts(Use.Node)->getSourceRange(),
                "thrust::raw_pointer_cast(" + Copy + ".data())");
}

Claim fixFor(Unit &TU, const Access &Use) {
  Editor Edits(TU, "pass a copy in device memory");
  Edits.guess();
  const std::optional<Launch> Start = launchOf(Use.Site, TU);
  if (Use.IsIndirect || !Start->HasChevrons ||
      !Use.Node->getType()->isPointerType())
    return Edits
        .decline(Use.Node->getBeginLoc(), "the address is taken earlier")
        .finish();
  bool Reads = false;
  bool Writes = false;
  for (const Access &Other : TU.get<MemoryFacts>().Accesses) {
    if (Other.Node != Use.Node || Other.Agent != Access::By::Device)
      continue;
    if (Other.IsIndirect && Other.Pointer.space() == Space::Host)
      Edits.decline(Use.Node->getBeginLoc(),
                    "what it points to holds host pointers too");
    Reads |= !Other.IsIndirect && (Other.Reads || !Other.Writes);
    Writes |= !Other.IsIndirect && (Other.Writes || !Other.Reads);
  }
  Writes &= !Use.Node->getType()->getPointeeType().isConstQualified();

  const Partners Copies = partnersOf(TU, Use);
  const ValueDecl *Partner =
      Copies.Variables.size() == 1 ? Copies.Variables[0] : nullptr;
  if (Copies.Variables.empty())
    passDeviceCopy(Edits, Use, *Start, Writes);
  else if (Partner && isInScope(Partner, Use.Site, TU) &&
           (!Reads || Copies.IsUploaded) && (!Writes || Copies.IsDownloaded))
    Edits.replace(withoutCasts(Use.Node)->getSourceRange(),
                  Edits.name(Partner, Use.Node->getBeginLoc()));
  else
    Edits.decline(Use.Node->getBeginLoc(),
                  "it is not clear which device copy is meant");
  return Edits.finish();
}

const ParmVarDecl *referenceBoundTo(const Access &Use,
                                    const std::optional<Launch> &Start) {
  if (Start && !Use.IsIndirect)
    for (const auto &[Argument, Parameter] :
         llvm::zip(Start->Arguments, Start->Callee->parameters()))
      if (Argument == Use.Node && Parameter->getType()->isReferenceType())
        return Parameter;
  return nullptr;
}

class HostPointerInKernelCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Accesses, [&](const Access &Use) {
           return carrierOf(Use, TU) == Carrier::Pointer;
         })) {
      const Access &Use = Found.Seen;
      const std::optional<Launch> Start = launchOf(Use.Site, TU);
      Report &Entry = report(
          Found.Where,
          Use.IsIndirect && !viewOf(Use.Node->getType())
              ? "this lambda captures an address in host memory, which it "
                "cannot reach on the GPU"
              : formatv(
                    "{0} {1} host memory, which {2} cannot reach on the GPU",
                    TU.quote(Use.Node),
                    Use.Node->getType()->isPointerType() || Use.IsIndirect
                        ? "points to"
                        : "is in",
                    quote(Start->Callee))
                    .str());
      if (Use.Use)
        Entry.note(Use.Use->getBeginLoc(), "the GPU uses it here");
      if (const ParmVarDecl *Parameter = referenceBoundTo(Use, Start))
        Entry.note(Parameter->getLocation(),
                   "a reference passes the object's address, and not a copy");
      Entry.notes(trace(TU, Found, Use.Pointer));
      if (const CXXRecordDecl *Class = givenClassOf(*Use.Pointer.Target))
        Entry.note(Class->getLocation(),
                   formatv("it lies in an object of {0}, and nothing puts one "
                           "in memory that the GPU can reach",
                           quote(Class)));
      else if (Use.Pointer.is(Memory::Kind::Tensor))
        Entry.note(Found.Where->getBeginLoc(),
                   "make the tensor with the options() of one that is on the "
                   "GPU, or move it there");
      else if (Found.isInPlace())
        Entry.fix(fixFor(TU, Use));
    }
  }
};

} // namespace

extern const Rule HostPointerInKernel{
    "cuda-host-pointer-in-kernel", Enabled::ByDefault, Fixes::Unsafe,
    "A kernel is given pageable host memory.", make<HostPointerInKernelCheck>};

} // namespace clang::cudatidy
