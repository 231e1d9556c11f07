#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/core/Check.h"
#include "checks/cuda/uses/Functors.h"
#include "checks/cuda/values/Positions.h"
#include "checks/rewrite/CheckMacro.h"
#include "checks/rewrite/containers/Parts.h"

namespace clang::cudatidy {
namespace {

bool isOnHost(const AlgorithmUse &Use, size_t Index) {
  const QualType Type = Use.Site.Arguments[Index]->getType();
  if (!Use.Site.isIterator(Index))
    return false;
  // With no policy the types decide, and Thrust refuses a mixture.
  return Use.Arguments[Index].space() == Space::Host ||
         (!Use.Site.Policy && Type->isRecordType() &&
          sideOfIterator(Type) == Side::Host);
}

SmallVector<size_t> hostIterators(const AlgorithmUse &Use) {
  SmallVector<size_t> Found;
  if (Use.Site.side() == Side::Device && !Use.IsGuarded &&
      (Use.Site.Policy || !Use.Site.has(Algorithm::CrossesSystems)))
    llvm::copy_if(llvm::seq(Use.Site.Arguments.size()),
                  std::back_inserter(Found),
                  [&](size_t Index) { return isOnHost(Use, Index); });
  return Found;
}

/// Has the algorithm work on a device copy of the first host vector.
void stage(Editor &Edits, const AlgorithmCall &Site, ArrayRef<size_t> OnHost) {
  Unit &TU = Edits.TU;
  const Position First = positionOf(Site.Arguments[OnHost.front()], TU);
  const auto Kind =
      First.InContainer ? containerOf(First.Base->getType()) : std::nullopt;
  if (!Kind || !Kind->IsVector ||
      (Site.Node->getType()->isRecordType() &&
       !isa_and_nonnull<CompoundStmt>(TU.Code.writtenParent(Site.Node))) ||
      Site.Node->getType()->isPointerType()) {
    Edits.decline(Site.Arguments[OnHost.front()]->getBeginLoc(),
                  "this data would have to be moved to the device first");
    return;
  }
  const Part Whole;
  Source From = sourceOf(Edits, First.Base, Site.Node);
  // Input alone needs no line after the call, which may be in a return.
  From.CanCopyBack =
      llvm::any_of(OnHost, [&](size_t Index) { return Site.writes(Index); });
  From.CanCopyBack &= !Site.returnsEarly();
  const std::string Copy = stageOnDevice(Edits, Whole, From);
  Edits.need(Whole.when(Part::Need::Flat));
  for (const size_t Index : OnHost) {
    const Position Each = positionOf(Site.Arguments[Index], TU);
    if (compareBases(First, Each, TU) != Identity::Same)
      continue;
    if (!TU.locate(TU.written(Site.Arguments[Index]->getSourceRange()))
             .contains(TU.locate(Each.Base->getBeginLoc())))
      Edits.decline(Site.Arguments[Index]->getBeginLoc(),
                    "this is computed earlier");
    Edits.replace(Each.Base->getSourceRange(), Copy);
    if (Site.writes(Index))
      Edits.need(Whole.when(Part::Need::Write));
  }
}

Claim fixFor(Unit &TU, const AlgorithmUse &Use, ArrayRef<size_t> OnHost) {
  const AlgorithmCall &Site = Use.Site;
  for (const size_t Index : OnHost)
    if (const Expr *Iterator = Site.Arguments[Index];
        pointeeOf(Iterator->getType()).isNull() &&
        sideOfIterator(Iterator->getType()) != Side::Host)
      return Editor(TU, "")
          .decline(Iterator->getBeginLoc(), "build this from device memory")
          .finish();
  const auto Iterators =
      llvm::count_if(llvm::seq(Site.Arguments.size()),
                     [&](size_t Index) { return Site.isIterator(Index); });
  const bool HasDeviceType = llvm::any_of(Site.Arguments, [](const Expr *Each) {
    return sideOfIterator(Each->getType()) == Side::Device;
  });
  if (Site.Policy && Site.has(Algorithm::CrossesSystems) && HasDeviceType) {
    Editor Edits(TU, "let Thrust copy between the host and the device");
    const TokenSpan Policy = TU.Raw.in(Site.Policy->getSourceRange());
    if (Edits.text(Site.Policy).empty())
      return Edits.finish();
    // With no policy, the copy does not wait for the stream by itself.
    if (const auto Stream = streamOfPolicy(Site.Policy, TU); !Stream)
      Edits.decline(Site.Policy->getBeginLoc(),
                    "the copy would not wait for this policy's stream");
    else if (*Stream)
      Edits.addLineBefore(
          Site.Node,
          runtimeStatement(Edits,
                           "cudaStreamSynchronize(" + Edits.text(*Stream) + ")",
                           Site.Node),
          Timing::Early);
    return Edits
        .replace({Policy.First->Loc, Policy.Last[2].Loc},
                 Policy.Last[2].Text.str())
        .finish();
  }
  if (Site.Policy && std::ssize(OnHost) == Iterators &&
      !functorUnfitFor(Side::Host, Site, TU))
    return Editor(TU, "run it on the host, where the data is")
        .replace(Site.Policy->getSourceRange(), "thrust::host")
        .include(Site.Node->getBeginLoc(), "thrust/execution_policy.h")
        .guess()
        .finish();
  Editor Edits(TU, "work on a copy on the device");
  stage(Edits, Site, OnHost);
  if (const Expr *Functor = functorUnfitFor(Side::Device, Site, TU))
    Edits.decline(Functor->getBeginLoc(), "this cannot be called on the GPU");
  return Edits.finish();
}

class HostMemoryInDeviceAlgorithmCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    const MemoryFacts &Facts = TU.get<MemoryFacts>();
    for (const auto &Found :
         faults(Facts.Algorithms, [&](const AlgorithmUse &Use) {
           return !hostIterators(Use).empty() &&
                  !(Use.Site.Policy && Facts.DeviceReadsHostMemory);
         })) {
      const AlgorithmCall &Site = Found.Seen.Site;
      const SmallVector<size_t> OnHost = hostIterators(Found.Seen);
      Report &Entry =
          report(
              Found.Where,
              formatv("{0} is in host memory, but {1} {2}",
                      TU.quote(Site.Arguments[OnHost.front()]), Site.name(),
                      Site.Policy ||
                              sideOfIterator(
                                  Site.Arguments[OnHost.front()]->getType()) ==
                                  Side::Device
                          ? "is told to run on the GPU, which cannot reach it"
                          : "also gets device iterators, and cannot "
                            "work on both sides at once"))
              .notes(trace(TU, Found, Found.Seen.Arguments[OnHost.front()]))
              .explains(Site.Node->getSourceRange());
      if (Found.isInPlace())
        Entry.fix(fixFor(TU, Found.Seen, OnHost));
    }
  }
};

} // namespace

extern const Rule HostMemoryInDeviceAlgorithm{
    "thrust-host-memory-in-device-algorithm", Enabled::ByDefault, Fixes::Safe,
    "An algorithm that runs on the GPU is given host memory.",
    make<HostMemoryInDeviceAlgorithmCheck>};

} // namespace clang::cudatidy
