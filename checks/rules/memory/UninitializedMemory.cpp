#include "checks/analysis/kernel/Kernels.h"
#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Check.h"
#include "checks/rewrite/CheckMacro.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

bool readsFreshMemory(const Access &Use) {
  return Use.Reads && Use.Pointer.Now.IsFresh && !Use.IsGuarded &&
         llvm::is_contained({Space::Device, Space::Unknown},
                            Use.Pointer.space()) &&
         Use.Agent >= Access::By::Device;
}

Claim zero(Unit &TU, const Expr *Allocation) {
  Editor Edits(TU, "set it to zero");
  const Call Plain = *callOf(Allocation);
  const ApiCall Site{Plain, TU.get<RuntimeApi>().find(Plain.Callee)};
  const Expr *Pointer =
      Site[Role::Result] ? addressedBy(Site[Role::Result]) : nullptr;
  if (!Pointer || !Site[Role::Bytes])
    return Edits
        .decline(Allocation->getBeginLoc(),
                 "it is not clear here which bytes to set")
        .finish();
  const Expr *Stream = streamOfAllocation(Allocation);
  return Edits
      .surround(Allocation, {},
                {{"", runtimeStatement(
                          Edits,
                          formatv("cudaMemset{0}({1}, 0, {2}{3})",
                                  Stream ? "Async" : "", Edits.text(Pointer),
                                  Edits.text(Site[Role::Bytes]),
                                  Stream ? ", " + Edits.text(Stream) : ""),
                          Allocation)}})
      .guess()
      .finish();
}

class UninitializedMemoryCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const KernelFault *Seen :
         TU.get<Kernels>().faults({FaultKind::UnsetShared}))
      report(
          Seen->node(),
          formatv("{0} reads element {1} of the shared {2}, which nothing has "
                  "written, so its value is arbitrary",
                  Seen->actor(0), Seen->Element, Seen->buffer()))
          .witness(*Seen);
    llvm::SmallPtrSet<const Memory *, 8> Reported;
    llvm::DenseSet<const Expr *> Updates;
    for (const Access &Each : TU.get<MemoryFacts>().Accesses)
      if (Each.Use && Each.Writes)
        Updates.insert(Each.Use);
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Accesses, readsFreshMemory)) {
      const Access &Use = Found.Seen;
      if (!Reported.insert(Use.Pointer.Target).second)
        continue;
      Report &Entry = report(
          Found.Where, formatv("nothing has been written to the memory at {0}, "
                               "so what is read from it is arbitrary",
                               TU.quote(Use.Node)));
      if (Use.Use)
        Entry.note(Use.Use->getBeginLoc(), "the GPU reads it here");
      Entry.notes(trace(TU, Found, Use.Pointer));
      // Zero is the start of a sum; for a plain read, an upload is missing.
      if (Updates.contains(Use.Use))
        Entry.fix(zero(TU, Use.Pointer.Target->Origin));
    }
  }
};

} // namespace

extern const Rule UninitializedMemory{
    "cuda-uninitialized-memory", Enabled::OptIn, Fixes::Unsafe,
    "Fresh device or shared memory is read or accumulated into.",
    make<UninitializedMemoryCheck>};

} // namespace clang::cudatidy
