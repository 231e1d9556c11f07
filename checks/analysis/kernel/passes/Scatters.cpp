// A plain update through a loaded index is right if no two threads load the
// same. So it takes more evidence to call it a race.

#include "checks/analysis/kernel/passes/Passes.h"

namespace clang::cudatidy::kernel {

/// Whether a term is data that each thread loads for itself.
static bool isOwnData(const Model &Kernel, const Term &Number) {
  return llvm::any_of(Kernel.sourcesOf(Number), [&](const Atom *Each) {
    const Meaning Means = Kernel.meaningOf(Each);
    return Means.Is == Meaning::Kind::Loaded &&
           Kernel.restsOn(Kernel.Accesses[Means.Index].Offset,
                          Coordinate::Of::Thread);
  });
}

/// The addends of an offset for which a test holds.
static Term partOf(const Term &Offset,
                   llvm::function_ref<bool(const Term &)> Test) {
  Term Found;
  for (const auto &[Of, Multiple] : Offset.addends())
    if (Test(Term::of(Of)))
      Found = Found + Term::of(Of) * Multiple;
  return Found;
}

static bool areAlternatives(const Access &Left, const Access &Right) {
  for (const Guard *Mine : guardsOf(Left.Guards))
    for (const Guard *Theirs : guardsOf(Right.Guards))
      if (Mine->Condition == Theirs->Condition &&
          Mine->Holds != Theirs->Holds && !Mine->IsLoopTest)
        return true;
  return false;
}

/// A bin that is computed from a floating value, or from a byte.
static bool hasFewValues(const Model &Kernel, const Term &Index) {
  constexpr int64_t Few = 1 << 10;
  return Interval{-Few, Few}.contains(Index.values()) ||
         llvm::is_contained(Kernel.sourcesOf(Index),
                            Kernel.Rounding.soleAtom());
}

void checkScatters(const Model &Kernel, Faults &Out) {
  auto IsData = [&](const Term &Part) { return isOwnData(Kernel, Part); };
  auto IsCommon = [&](const Term &Part) {
    return !Kernel.restsOn(Part, Coordinate::Of::Thread) &&
           !Kernel.restsOn(Part, Coordinate::Of::Block);
  };
  for (const Access &Use : Kernel.Accesses) {
    const Buffer &Memory = Kernel.Buffers[Use.Buffer];
    if (Use.How != Access::Use::Update || Memory.Is == Buffer::Kind::Local ||
        Use.IsVolatile)
      continue;
    const Term Data = partOf(Use.Offset, IsData);
    const Term Common = partOf(Use.Offset, IsCommon) + Use.Offset.fixedPart();
    const auto Atomic = llvm::find_if(Kernel.Accesses, [&](const Access &Each) {
      if (Each.How != Access::Use::Atomic || Each.Buffer != Use.Buffer ||
          areAlternatives(Use, Each))
        return false;
      const Term Theirs = partOf(Each.Offset, IsData);
      if (Data != 0)
        return Theirs == Data;
      return Theirs != 0 && !Memory.isShared() && !Kernel.Waits &&
             !Kernel.HasProtocol &&
             partOf(Each.Offset, IsCommon) + Each.Offset.fixedPart() == Common;
    });
    if (Atomic != Kernel.Accesses.end()) {
      Out.push_back(
          {Fault::Kind::ScatteredUpdate, Use.At, Atomic->At, Use.Buffer});
      continue;
    }
    if (Data == 0 || Use.Offset != Data + Common || Kernel.HasProtocol)
      continue;
    // Another array that is reached by the same index has more than one writer.
    const auto Sibling =
        llvm::find_if(Kernel.Accesses, [&](const Access &Each) {
          return Each.How == Access::Use::Atomic && Each.Guards == Use.Guards &&
                 partOf(Each.Offset, IsData) * Use.Bytes == Data * Each.Bytes;
        });
    const std::optional<Term> Index = Data.dividedBy(Use.Bytes);
    // To count by one makes sense only if a place can be hit more than once.
    const bool Counts = (Use.Value - 1).soleAtom() != nullptr;
    const bool IsPicked =
        llvm::any_of(guardsOf(Use.Guards), [&](const Guard *Each) {
          return !boundOf(Each->Condition, true) &&
                 Kernel.restsOn(Each->Condition, Coordinate::Of::Thread);
        });
    if (Sibling != Kernel.Accesses.end())
      Out.push_back(
          {Fault::Kind::ScatteredUpdate, Use.At, Sibling->At, Use.Buffer});
    else if (!IsPicked && (Counts || (Index && hasFewValues(Kernel, *Index))))
      Out.push_back({Fault::Kind::ScatteredUpdate, Use.At, 0, Use.Buffer});
  }
}

} // namespace clang::cudatidy::kernel
