#include "checks/analysis/memory/facts/Directions.h"
#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/analysis/memory/facts/SizedCalls.h"
#include "checks/core/Check.h"
#include "checks/cuda/calls/ArrayCopies.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

bool contradictsKind(const ApiUse &Copy, Role Operand, Unit &TU) {
  const Reading *Pointer = Copy[Operand];
  const std::optional<bool> SaysDevice =
      kindSaysDevice(Copy.Site, Operand, TU.AST);
  if (!Pointer || !SaysDevice || !Copy.Site[Operand] ||
      Pointer->is(Memory::Kind::Symbol))
    return false;
  // The address of a pointer or of a container is a mistake of another kind.
  if (isAddressOfHolder(Copy.Site[Operand]) ||
      allocationThrough(Copy.Site, Operand, TU))
    return false;
  // Where the GPU can use ordinary memory, the kind is only a hint for that.
  if (*SaysDevice && TU.get<MemoryFacts>().DeviceReadsHostMemory)
    return false;
  return Pointer->space() == (*SaysDevice ? Space::Host : Space::Device);
}

/// A flag may tell what kind of memory one operand is, and not the other.
bool isGuarded(const ApiUse &Copy, Role Operand, Unit &TU) {
  return Copy.IsGuarded &&
         llvm::none_of(TU.get<SidesInUse>().of(Copy[Operand]->Target),
                       [&](const Access *Use) {
                         return Use->Node == Copy.Site[Operand] &&
                                Use->Context == Copy.Context && !Use->IsGuarded;
                       });
}

/// Shown has the uses that tell the side of operands whose origin is unknown.
Claim fixFor(Unit &TU, const ApiUse &Copy,
             ArrayRef<const Access *> Shown = {}) {
  const Expr *To = Copy.Site[Role::Destination];
  const Expr *From = Copy.Site[Role::Source];
  // A symbol is on the device. Nothing for a pointer that may be on either
  // side.
  auto IsOnDevice = [&](Role Operand) -> std::optional<bool> {
    for (const Access *Use : Shown)
      if (Copy.Site[Operand] && Use->Pointer.Target == Copy[Operand]->Target)
        return sideOf(*Use) == Side::Device;
    const Space Where =
        Copy.Site[Operand] ? Copy[Operand]->space() : Space::Device;
    if (Where == Space::Unknown || Where == Space::Managed)
      return std::nullopt;
    return Where == Space::Device;
  };
  const std::optional<bool> FromDevice = IsOnDevice(Role::Source);
  const std::optional<bool> ToDevice = IsOnDevice(Role::Destination);
  const std::string Kind =
      FromDevice && ToDevice
          ? formatv("cudaMemcpy{0}To{1}", *FromDevice ? "Device" : "Host",
                    *ToDevice ? "Device" : "Host")
                .str()
          : "cudaMemcpyDefault";
  Editor Edits(TU, "use the kind that matches the pointers");
  if (!Shown.empty() || Copy.IsGuarded)
    Edits.guess();
  const std::optional<bool> SaysFrom =
      kindSaysDevice(Copy.Site, Role::Source, TU.AST);
  const std::optional<bool> SaysTo =
      kindSaysDevice(Copy.Site, Role::Destination, TU.AST);
  // The kind may be right, and the pointers back to front.
  const bool MayBeSwapped = To && From && SaysFrom != SaysTo &&
                            FromDevice != SaysFrom && ToDevice != SaysTo;
  if (MayBeSwapped && !(FromDevice && ToDevice)) {
    Edits.guess();
  } else if (MayBeSwapped) {
    const std::optional<bool> Swapped =
        areOperandsSwapped(Copy, TU.get<MemoryFacts>());
    Edits.guess();
    if (!Swapped)
      Edits.decline(
          To->getBeginLoc(),
          formatv("two repairs fit: write {0} to copy into {1}, or swap the "
                  "pointers to copy into {2}",
                  Kind, TU.quote(To), TU.quote(From)));
    if (Swapped == true) {
      Edits.Share.Title = "put the destination first";
      if (Copy.Site[Role::Width])
        Edits.decline(To->getBeginLoc(), "the pitches would have to move too");
      return Edits.swap(To, From).finish();
    }
  }
  return Edits.replace(Copy.Site[Role::Kind]->getSourceRange(), Kind).finish();
}

class MemcpyDirectionCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    auto WrongOperand = [&](const ApiUse &Copy) -> std::optional<Role> {
      for (const Role Operand : {Role::Destination, Role::Source})
        if (contradictsKind(Copy, Operand, TU) && !isGuarded(Copy, Operand, TU))
          return Operand;
      return std::nullopt;
    };
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().ApiUses, WrongOperand)) {
      const ApiUse &Copy = Found.Seen;
      const Role Operand = *WrongOperand(Copy);
      Report &Entry =
          report(
              Found.Where,
              formatv(
                  "the {0} {1} is in {2}, but {3} says that it is on the {4}",
                  Operand == Role::Source ? "source" : "destination",
                  TU.quote(Copy.Site[Operand]),
                  describe(Copy[Operand]->space()),
                  TU.quote(Copy.Site[Role::Kind]),
                  Copy[Operand]->space() == Space::Host ? "device" : "host"))
              .notes(trace(TU, Found, *Copy[Operand]));
      if (Found.isInPlace())
        Entry.fix(fixFor(TU, Copy));
      Reported.insert(Copy.Node);
    }
    inspectUses(TU);
    inspectOtherCopies(TU);
    for (const MisplacedArray &Found : misplacedArrays(TU))
      if (!Reported.contains(Found.Copy))
        report(Found.Kind, formatv("the {0} {1} is an array on the device, but "
                                   "{2} says that it is on the host",
                                   Found.IsSource ? "source" : "destination",
                                   TU.quote(Found.Array), TU.quote(Found.Kind)))
            .fix(Editor(TU, "let the runtime find the direction")
                     .replace(Found.Kind->getSourceRange(), "cudaMemcpyDefault")
                     .guess()
                     .finish());
  }

  /// The kind is in a description, or in the name of the driver's function.
  void inspectOtherCopies(Unit &TU) {
    const MemoryFacts &Facts = TU.get<MemoryFacts>();
    auto RowOf = [](const Access &Use) {
      const std::optional<Call> Site = callOf(Use.Site);
      return Site ? libraryRowOf(Site->Callee) : nullptr;
    };
    for (const auto &Found : faults(Facts.Accesses, [&](const Access &Use) {
           return Use.isMisplaced() && !Use.IsGuarded && RowOf(Use) &&
                  RowOf(Use)->Of <= Library::Driver &&
                  !(Facts.DeviceReadsHostMemory &&
                    Use.Expected == Side::Device);
         }))
      if (const Access &Use = Found.Seen; Reported.insert(Use.Site).second)
        report(Found.Where,
               formatv("the {0} is in {1}, but {2} says that it is on the {3}",
                       Use.Reads ? "source" : "destination",
                       describe(Use.Pointer.space()),
                       RowOf(Use)->isCuda()
                           ? "the kind in " + TU.quote(Use.Node)
                           : RowOf(Use)->Name,
                       Use.Expected == Side::Host ? "host" : "device"))
            .notes(trace(TU, Found, Use.Pointer));
  }

  void inspectUses(Unit &TU) {
    const std::vector<ApiUse> &Copies = TU.get<MemoryFacts>().ApiUses;
    auto Find = [&](auto IsFault) {
      auto All = faults(Copies, [&](const ApiUse &Copy) {
        return !Reported.contains(Copy.Node) && IsFault(Copy, TU);
      });
      for (const auto &Found : All)
        Reported.insert(Found.Seen.Node);
      return All;
    };
    for (const auto &Found : Find(copiesOntoItself))
      reportOntoItself(TU, Found);
    for (const auto &Found : Find(misplacedByUse))
      reportMisplaced(TU, Found);
    for (const auto &Found : Find(resultLostBy))
      reportLostResult(TU, Found);
  }

  void reportOntoItself(Unit &TU, const Fault<ApiUse> &Found) {
    const ApiUse &Copy = Found.Seen;
    // It is the caller that makes two parameters one.
    const auto *Where = cast<Expr>(outermostSite(Copy.Node, Copy.Context));
    report(Where, formatv("{0} and {1} are the same address, but {2} says that "
                          "one is on the host and the other on the device",
                          TU.quote(Copy.Site[Role::Destination]),
                          TU.quote(Copy.Site[Role::Source]),
                          TU.quote(Copy.Site[Role::Kind])))
        .notes(traceCalls(TU, Copy, Where));
  }

  void reportMisplaced(Unit &TU, const Fault<ApiUse> &Found) {
    const ApiUse &Copy = Found.Seen;
    const auto [Operand, Shown] = *misplacedByUse(Copy, TU);
    const bool IsOnHost = sideOf(*Shown.front()) == Side::Host;
    Report &Entry = report(
        Found.Where,
        formatv("the {0} {1} is used by the {2}, but {3} says that it is on "
                "the {4}",
                Operand == Role::Source ? "source" : "destination",
                TU.quote(Copy.Site[Operand]), IsOnHost ? "host" : "GPU",
                TU.quote(Copy.Site[Role::Kind]), IsOnHost ? "device" : "host"));
    Entry.notes(traceCalls(TU, Copy, Found.Where));
    for (const Access *Use : Shown)
      Entry.notes(traceUse(TU, *Use));
    if (Found.isInPlace())
      Entry.fix(fixFor(TU, Copy, Shown));
  }

  void reportLostResult(Unit &TU, const Fault<ApiUse> &Found) {
    const ApiUse &Copy = Found.Seen;
    const Expr *To = Copy.Site[Role::Destination];
    const Expr *From = Copy.Site[Role::Source];
    Report &Entry =
        report(Found.Where,
               formatv("this copy goes the wrong way: it overwrites the result "
                       "in {0} with {1}, which holds nothing yet",
                       TU.quote(To), TU.quote(From)))
            .notes(traceCalls(TU, Copy, Found.Where))
            .note(resultLostBy(Copy, TU)->Node->getBeginLoc(),
                  "the GPU writes the result here, and nothing reads it");
    if (!Found.isInPlace() || Copy.Site[Role::Width])
      return;
    Editor Edits(TU, "copy the other way");
    Entry.fix(Edits.swap(To, From)
                  .replace(Copy.Site[Role::Kind]->getSourceRange(),
                           "cudaMemcpyDeviceToHost")
                  .guess()
                  .finish());
  }

  llvm::SmallPtrSet<const Expr *, 8> Reported;
};

} // namespace

extern const Rule MemcpyDirection{
    "cuda-memcpy-direction", Enabled::ByDefault, Fixes::Safe,
    "The kind of a copy contradicts where its pointers are.",
    make<MemcpyDirectionCheck>};

} // namespace clang::cudatidy
