// Guards that do not do what they show their author to want.

#include "checks/analysis/kernel/passes/Passes.h"

namespace clang::cudatidy::kernel {

/// The bound, if it holds a position in the grid against the inputs.
static std::optional<Bound> gridBound(const Model &Kernel,
                                      const Term &Condition, bool Holds) {
  std::optional<Bound> Found = boundOf(Condition, Holds);
  if (Found && Kernel.isPure(Condition) && !Found->Limit.constant() &&
      Kernel.restsOn(Found->Index, Coordinate::Of::Block) &&
      Kernel.restsOn(Found->Index, Coordinate::Of::Thread) &&
      !Kernel.restsOn(Found->Limit, Coordinate::Of::Block) &&
      !Kernel.restsOn(Found->Limit, Coordinate::Of::Thread))
    return Found;
  return std::nullopt;
}

static bool isGuardedByPosition(const Model &Kernel, const Access &Use) {
  return llvm::any_of(guardsOf(Use.Guards), [&](const Guard *Each) {
    return Kernel.restsOn(Each->Condition, Coordinate::Of::Block);
  });
}

/// Whether a loaded value has uses, and all of them lie under a guard.
static bool isOnlyUsedUnder(const Model &Kernel, const Atom *Loaded,
                            const Guard &Test) {
  bool IsUsed = false;
  auto IsAllowed = [&](ArrayRef<Term> Numbers, const Guard *Guards) {
    if (!llvm::is_contained(Kernel.sourcesOf(Numbers), Loaded))
      return true;
    IsUsed = true;
    return llvm::is_contained(guardsOf(Guards), &Test);
  };
  return llvm::all_of(Kernel.Accesses,
                      [&](const Access &Each) {
                        return Each.Value.soleAtom() == Loaded && !Each.writes()
                                   ? true
                                   : IsAllowed({Each.Offset, Each.Value},
                                               Each.Guards);
                      }) &&
         llvm::all_of(Kernel.Guards,
                      [&](const Guard &Each) {
                        return IsAllowed(Each.Condition, Each.Outer);
                      }) &&
         IsUsed;
}

static void checkEarlyReads(const Model &Kernel, Faults &Out) {
  for (const Guard &Test : Kernel.Guards) {
    const std::optional<Bound> Limit =
        gridBound(Kernel, Test.Condition, Test.Holds);
    if (!Limit)
      continue;
    for (const Access &Use : Kernel.Accesses) {
      if (Use.At > Test.At)
        break;
      if (Use.writes() || Use.Offset != Limit->Index * Use.Bytes ||
          Kernel.Buffers[Use.Buffer].Is != Buffer::Kind::Global ||
          isGuardedByPosition(Kernel, Use) ||
          !isOnlyUsedUnder(Kernel, Use.Value.soleAtom(), Test))
        continue;
      Out.push_back(
          {Fault::Kind::ReadBeforeGuard, Use.At, Test.At, Use.Buffer});
      break;
    }
  }
}

/// Whether an offset has a term such as `row * width`.
static bool hasFactor(const Term &Offset, const Term &Width) {
  return llvm::any_of(Offset.addends(), [&](const Term::Addend &Each) {
    return Each.Of->Of && Each.Of->Of->Is == BO_Mul && Width.soleAtom() &&
           llvm::is_contained(Term::of(Each.Of).unknowns(), Width.soleAtom());
  });
}

/// Finds `x < w || y < h` and `x >= w && y >= h`: with the first test passed,
/// the second is not made.
static void checkJoinedAxes(const Model &Kernel, Faults &Out) {
  for (const Region &Part : Kernel.Regions)
    for (const auto &[Earlier, Later] : llvm::zip(
             Part.Body, llvm::drop_begin(Part.Body, !Part.Body.empty()))) {
      const auto *First = std::get_if<Leave>(&Earlier);
      const auto *Second = std::get_if<Leave>(&Later);
      if (!First || !Second)
        continue;
      const auto Across = gridBound(Kernel, First->Condition, First->When);
      const auto Down =
          gridBound(Kernel, Second->Condition,
                    Second->When == (Second->Region == First->Region));
      if (!Across || !Down || Across->Index == Down->Index)
        continue;
      for (const Access &Use : Kernel.Accesses)
        if (Use.At > Second->At && !isGuardedByPosition(Kernel, Use) &&
            Kernel.isPure(Use.Offset) &&
            (hasFactor(Use.Offset, Across->Limit) ||
             hasFactor(Use.Offset, Down->Limit))) {
          Out.emplace_back(Fault{Fault::Kind::JoinedAxes, First->At, Second->At,
                                 Use.Buffer})
              .Between = Use.At;
          break;
        }
    }
}

/// Whether an offset is `Column + row * Width`, in some unit.
static bool isInRows(const Term &Offset, const Term &Column,
                     const Term &Width) {
  const int64_t Unit = Offset.multipleOf(Column.addends().front().Of);
  const Term Rest = Offset - Column * Unit;
  // With `row * (Width + 1)`, the row also stands alone.
  return Unit > 0 && Rest.fixedPart() == 0 && !Rest.addends().empty() &&
         llvm::all_of(Rest.addends(), [&](const Term::Addend &Each) {
           return Each.Multiple == Unit && hasFactor(Term::of(Each.Of), Width);
         });
}

void checkRows(const Model &Kernel, Faults &Out) {
  for (const Access &Use : Kernel.Accesses)
    for (const Guard *Test : guardsOf(Use.Guards))
      if (const auto Limit = boundOf(Test->Condition, Test->Holds);
          Limit && Limit->IsInclusive && Use.writes() &&
          gridBound(Kernel, Test->Condition, Test->Holds) &&
          isInRows(Use.Offset, Limit->Index, Limit->Limit))
        Out.push_back({Fault::Kind::PastRow, Test->At, Use.At, Use.Buffer});
}

void checkGuards(const Model &Kernel, Faults &Out) {
  checkEarlyReads(Kernel, Out);
  checkJoinedAxes(Kernel, Out);
}

} // namespace clang::cudatidy::kernel
