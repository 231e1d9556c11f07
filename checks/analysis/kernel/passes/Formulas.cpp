// Formulas for a thread's index, and strides of loops, that repeat or skip.

#include "checks/analysis/kernel/passes/Passes.h"

namespace clang::cudatidy::kernel {

namespace {
class FormulaCheck {
public:
  FormulaCheck(const Model &Kernel, ArrayRef<Binding> Launches, Faults &Out)
      : Kernel(Kernel), Launches(Launches), Out(Out) {}

  void checkIndex(const Formula &Written);
  void checkLoop(unsigned Index);

private:
  using Of = Coordinate::Of;

  Term at(Of Is, unsigned Axis) const { return Kernel.coordinate(Is, Axis); }
  /// The multiple that a term has of the product of two coordinates.
  static int64_t multipleOf(const Term &Sum, const Term &Left,
                            const Term &Right);
  bool isGlobalIndex(const Term &Index, unsigned Axis) const {
    return Index.multipleOf(at(Of::Thread, Axis).soleAtom()) == 1 &&
           multipleOf(Index, at(Of::Block, Axis), at(Of::BlockSize, Axis)) == 1;
  }
  /// Whether some launch is seen to make two sizes differ, or none to make them
  /// the same.
  bool mayDiffer(Coordinate Left, Coordinate Right, bool NeedsProof) const;
  void checkStride(const Region &Loop, const Atom *Counter, const Term &First);
  void checkUse(unsigned Index, const Atom *Counter);
  void checkSerial(unsigned Index, const Atom *Counter);

  const Model &Kernel;
  ArrayRef<Binding> Launches;
  Faults &Out;
  std::set<Term> Reported;
};
} // namespace

int64_t FormulaCheck::multipleOf(const Term &Sum, const Term &Left,
                                 const Term &Right) {
  for (const auto &[Of, Multiple] : Sum.addends())
    if (const Operation *Made = Of->Of;
        Made && Made->Is == BO_Mul &&
        std::minmax(Made->Left, Made->Right) == std::minmax(Left, Right))
      return Multiple;
  return 0;
}

bool FormulaCheck::mayDiffer(Coordinate Left, Coordinate Right,
                             bool NeedsProof) const {
  // The kernel may keep to that size itself, with a guard or a loop.
  if (llvm::any_of(Kernel.Guards, [&](const Guard &Each) {
        const std::optional<Bound> Limit = boundOf(Each.Condition, Each.Holds);
        return Limit &&
               Limit->Limit.multipleOf(at(Left.Is, Left.Axis).soleAtom()) == 1;
      }))
    return false;
  return llvm::any_of(Launches, [&](const Binding &Each) {
    auto Size = [&](Coordinate Which) {
      return (Which.Is == Of::GridSize ? Each.Grid : Each.Block)[Which.Axis];
    };
    const Term Gap = Size(Left) - Size(Right);
    return !Each.HasCaller && Gap != 0 && (!NeedsProof || Gap.constant());
  });
}

void FormulaCheck::checkIndex(const Formula &Written) {
  const Term &Index = Written.Value;
  for (const unsigned Axis : llvm::seq(3U)) {
    if (Index.multipleOf(at(Of::Thread, Axis).soleAtom()) != 1)
      continue;
    auto Add = [&](Fault::Kind Is, const Term &Mistake, unsigned Other) {
      // Each later formula that uses this one has the same mistake.
      if (!Reported.insert(Mistake).second)
        return;
      Fault &Made = Out.emplace_back(Fault{Is, Written.At});
      Made.Axis = Axis;
      Made.Count = Other;
    };
    const Term Sum = at(Of::Block, Axis) + at(Of::BlockSize, Axis);
    // A window that slides by one for each block has such a second half.
    auto IsFirstHalf = [&](const Formula &Each) {
      return Each.Value == Index - at(Of::BlockSize, Axis);
    };
    if (Index - Index.fixedPart() == Sum + at(Of::Thread, Axis) &&
        llvm::none_of(Kernel.Formulas, IsFirstHalf))
      Add(Fault::Kind::SumForProduct, Sum, 0);
    if (Index.addends().size() != 2)
      continue;
    const Term Start = Index - Index.fixedPart() - at(Of::Thread, Axis);
    const Coordinate Right{Of::BlockSize, Axis};
    if (multipleOf(Start, at(Of::Block, Axis), at(Of::GridSize, Axis)) == 1 &&
        mayDiffer({Of::GridSize, Axis}, Right, false))
      Add(Fault::Kind::WrongBlockSize, Index, 3);
    for (const unsigned Other : llvm::seq(3U))
      if (Other != Axis && mayDiffer({Of::BlockSize, Other}, Right, true) &&
          multipleOf(Start, at(Of::Block, Axis), at(Of::BlockSize, Other)) == 1)
        Add(Fault::Kind::WrongBlockSize, Index, Other);
  }
}

void FormulaCheck::checkStride(const Region &Loop, const Atom *Counter,
                               const Term &First) {
  const Term Stride = strideOf(Kernel, Counter).value_or(0);
  const auto Test = llvm::find_if(Kernel.Guards, [&](const Guard &Each) {
    const std::optional<Bound> Limit = boundOf(Each.Condition, Each.Holds);
    return Each.IsLoopTest && Limit && Limit->Index == Term::of(Counter) &&
           !Kernel.restsOn(Limit->Limit, Of::Block);
  });
  if (Test == Kernel.Guards.end())
    return;
  for (const unsigned Axis : llvm::seq(3U)) {
    const Term Threads = at(Of::BlockSize, Axis);
    const Term Blocks = at(Of::GridSize, Axis);
    const bool IsOneBlock = llvm::all_of(Launches, [&](const Binding &Each) {
      return Each.HasCaller || Each.Grid[Axis] == 1;
    });
    const bool Repeats =
        isGlobalIndex(First, Axis) &&
        First.multipleOf(Threads.soleAtom()) == 0 &&
        (Stride == Threads || Stride == Threads + Blocks ||
         (Stride == Blocks && llvm::any_of(Launches, [&](const Binding &Each) {
            return !Each.HasCaller && Each.Block[Axis] != 1;
          })));
    const bool Skips = First == at(Of::Thread, Axis) &&
                       Stride.addends().size() == 1 &&
                       multipleOf(Stride, Threads, Blocks) == 1 &&
                       !Kernel.reads(Of::Block, Axis) && !Kernel.HasGaps;
    if ((Repeats || Skips) && !IsOneBlock) {
      Fault &Made = Out.emplace_back(Fault{Fault::Kind::WrongStride, Loop.At});
      Made.Axis = Axis;
      Made.Count = Skips;
    }
  }
}

/// A loop that steps over a tile, and does the same in every round.
void FormulaCheck::checkUse(unsigned Index, const Atom *Counter) {
  const Region &Loop = Kernel.Regions[Index];
  if (strideOf(Kernel, Counter).value_or(0).constant() <= 1 ||
      Loop.HasOtherExits || Kernel.HasGaps)
    return;
  const Access *Store = nullptr;
  for (const Access &Each : Kernel.Accesses) {
    if (!Kernel.isInLoop(Each, Index))
      continue;
    if (Each.How > Access::Use::Write || Each.IsVolatile ||
        llvm::any_of(Kernel.sourcesOf({Each.Offset, Each.Value}),
                     [&](const Atom *Source) {
                       return Source->Id >= Loop.FirstAtom &&
                              Kernel.meaningOf(Source).Is !=
                                  Meaning::Kind::Loaded;
                     }))
      return;
    if (Each.writes())
      Store = &Each;
  }
  auto IsAlsoRead = [&](const Access &Each) {
    return Each.Buffer == Store->Buffer && !Each.writes() &&
           Kernel.isInLoop(Each, Index);
  };
  auto TestsCounter = [&](const Guard &Each) {
    return !Each.IsLoopTest &&
           llvm::is_contained(Each.Condition.unknowns(), Counter);
  };
  if (Store && Loop.Merged.size() == 1 &&
      llvm::none_of(Kernel.Accesses, IsAlsoRead) &&
      llvm::none_of(Kernel.Guards, TestsCounter))
    Out.push_back(
        {Fault::Kind::UnusedCounter, Loop.At, Store->At, Store->Buffer});
}

/// A loop over all the items, in a kernel whose grid has a thread for each.
void FormulaCheck::checkSerial(unsigned Index, const Atom *Counter) {
  if (!Kernel.isSerial() || Kernel.HasGaps ||
      Kernel.Regions[Index].OuterLoop != 0)
    return;
  for (const Access &Use : Kernel.Accesses) {
    if (!Use.writes() || !Kernel.isInLoop(Use, Index) ||
        Kernel.Buffers[Use.Buffer].Is != Buffer::Kind::Global)
      continue;
    for (const Guard *Test : guardsOf(Use.Guards)) {
      const std::optional<Bound> Limit = boundOf(Test->Condition, Test->Holds);
      if (!Limit || Limit->Index != Term::of(Counter) ||
          !Limit->Limit.soleAtom())
        continue;
      const Meaning Count = Kernel.meaningOf(Limit->Limit.soleAtom());
      if (Count.Is == Meaning::Kind::Input &&
          llvm::any_of(Launches, [&](const Binding &Each) {
            const Operation *Division = divisionIn(Each.Grid[0]);
            return Division &&
                   (Division->Left - Each.Inputs[Count.Index]).constant();
          }))
        return Out.push_back({Fault::Kind::IgnoresThreads,
                              Kernel.Regions[Index].At, Use.At, Use.Buffer});
    }
  }
}

void FormulaCheck::checkLoop(unsigned Index) {
  const Region &Loop = Kernel.Regions[Index];
  for (const auto &[Counter, First] : llvm::zip(Loop.Merged, Loop.Arrivals[0]))
    if (strideOf(Kernel, Counter)) {
      checkStride(Loop, Counter, First);
      checkUse(Index, Counter);
      checkSerial(Index, Counter);
    }
}

void checkFormulas(const Model &Kernel, ArrayRef<Binding> Launches,
                   Faults &Out) {
  FormulaCheck Check(Kernel, Launches, Out);
  for (const Formula &Each : Kernel.Formulas)
    Check.checkIndex(Each);
  for (const auto &[Index, Each] : llvm::enumerate(Kernel.Regions))
    if (Each.Is == Region::Kind::Loop)
      Check.checkLoop(Index);
}

} // namespace clang::cudatidy::kernel
