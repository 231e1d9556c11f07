#include "checks/analysis/kernel/Kernels.h"
#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Check.h"

namespace clang::cudatidy {
namespace {

bool isNull(const Reading *Given) { return Given && Given->isNull(); }

/// The variable that a pointer comes from, if nothing was assigned to that.
const ValueDecl *unassignedBehind(const Reading &Given) {
  return Given.Trail && !Given.Trail->Stored ? Given.Trail->Holder : nullptr;
}

std::optional<Role> unsetOperandOf(const ApiUse &Use) {
  if (!Use.Site.Api->isCuda() || Use.IsGuarded)
    return std::nullopt;
  // To free a null pointer is allowed.
  if (isNull(Use[Role::Freed]) && unassignedBehind(*Use[Role::Freed]))
    return Role::Freed;
  const Reading *Bytes = Use[Role::Bytes] ? Use[Role::Bytes] : Use[Role::Width];
  if (!Bytes || !Bytes->Number || Use.Path.truthOf(*Bytes->Number) == false)
    return std::nullopt;
  for (const Role Operand : {Role::Destination, Role::Source})
    if (isNull(Use[Operand]) && Use.Site[Operand])
      return Operand;
  return std::nullopt;
}

/// Whether the launch's sizes are seen to stop its first thread at a guard.
bool stopsFirstThread(const kernel::Guard &Test, const kernel::Model &Kernel,
                      const LaunchUse &Start) {
  using enum Coordinate::Of;
  Assignment Values;
  for (const unsigned Axis : llvm::seq(3U))
    for (const auto &[Is, Number] : {std::pair(Thread, std::optional<Term>(0)),
                                     std::pair(Block, std::optional<Term>(0)),
                                     std::pair(BlockSize, Start.Block[Axis]),
                                     std::pair(GridSize, Start.Grid[Axis])})
      if (const auto Known = Number ? Number->constant() : std::nullopt)
        Values[Kernel.coordinate(Is, Axis).soleAtom()] = *Known;
  const std::optional<int64_t> Truth = evaluate(Test.Condition, Values);
  return Truth && (*Truth != 0) != Test.Holds;
}

/// Whether a guard only keeps an index in range, and that range is not empty.
bool isRangeTest(const kernel::Guard &Test, const kernel::Model &Kernel,
                 const LaunchUse &Start) {
  using enum kernel::Meaning::Kind;
  bool HasIndex = false;
  for (const Atom *Each : Kernel.sourcesOf(Test.Condition)) {
    const kernel::Meaning Means = Kernel.meaningOf(Each);
    HasIndex |= Means.Is == Coordinate || Means.Is == Merged;
    if (Means.Is == Input) {
      const std::optional<kernel::Slot> Given =
          Kernel.Inputs[Means.Index].Given;
      if (Given && isNull(&Start.Arguments[Given->Argument]))
        return false;
    } else if (Means.Is != Coordinate && Means.Is != Merged) {
      return false;
    }
  }
  return HasIndex && !stopsFirstThread(Test, Kernel, Start);
}

struct NullUse {
  size_t Argument;
  const Expr *Node;
};

/// An access through a null argument that no mode or test can switch off.
std::optional<NullUse> nullUseIn(const LaunchUse &Start, Unit &TU) {
  if (Start.IsGuarded ||
      Start.Arguments.size() != Start.Site.Callee->getNumParams() ||
      llvm::none_of(Start.Arguments,
                    [](const Reading &Each) { return isNull(&Each); }))
    return std::nullopt;
  const Kernels::Entry *Known = TU.get<Kernels>().judged(Start.Site.Callee);
  if (!Known)
    return std::nullopt;
  const kernel::Model &Kernel = Known->Code->Kernel;
  auto IsTested = [&](const Atom *Which) {
    return Which && Kernel.meaningOf(Which).IsNeeded;
  };
  if (llvm::any_of(Kernel.Inputs, [&](const kernel::Input &Each) {
        return !Each.IsSize && IsTested(Each.Is);
      }))
    return std::nullopt;
  for (const kernel::Access &Use : Kernel.Accesses) {
    const kernel::Buffer &Memory = Kernel.Buffers[Use.Buffer];
    if (Memory.Pointer && isNull(&Start.Arguments[Memory.Pointer->Argument]) &&
        !IsTested(Memory.Address.soleAtom()) &&
        llvm::all_of(guardsOf(Use.Guards), [&](const kernel::Guard *Each) {
          return isRangeTest(*Each, Kernel, Start);
        }))
      return NullUse{Memory.Pointer->Argument,
                     Known->Code->expressionAt(Use.At)};
  }
  return std::nullopt;
}

/// Whether an allocation goes astray, which is cuda-pointer-indirection's.
bool losesAnAllocation(const MemoryFacts &Facts) {
  return llvm::any_of(
             Facts.ApiUses,
             [](const ApiUse &Use) { return isNull(Use[Role::Result]); }) ||
         llvm::any_of(Facts.Losses, [](const Loss &Lost) {
           return isa_and_nonnull<ParmVarDecl>(Lost.Holder);
         });
}

struct UnsetUse {
  const Event *Seen;
  const Expr *Where;
  const Expr *Pointer;
  const Reading *Given;
  std::string Harm;
  const Expr *OnDevice = nullptr;
};

/// In the order of the source.
std::vector<UnsetUse> unsetUsesIn(Unit &TU) {
  const MemoryFacts &Facts = TU.get<MemoryFacts>();
  std::vector<UnsetUse> All;
  for (const auto &[Use, Where] : faults(Facts.ApiUses, unsetOperandOf)) {
    const Role Operand = *unsetOperandOf(Use);
    All.push_back({&Use, Where, Use.Site[Operand], Use[Operand],
                   Use.Site.Api->Name + " is given it"});
  }
  for (const auto &[Start, Where] :
       faults(Facts.Launches,
              [&](const LaunchUse &Each) { return nullUseIn(Each, TU); })) {
    const auto [Argument, Use] = *nullUseIn(Start, TU);
    All.push_back({&Start, Where, Start.Site.Arguments[Argument],
                   &Start.Arguments[Argument],
                   quote(Start.Site.Callee) + " uses it", Use});
  }
  std::ranges::stable_sort(All, {}, [&](const UnsetUse &Each) {
    return TU.locate(Each.Where->getBeginLoc());
  });
  return All;
}

class UnsetPointerCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    // Clang may have dropped the statement that sets a pointer.
    if (TU.AST.getDiagnostics().hasErrorOccurred() ||
        losesAnAllocation(TU.get<MemoryFacts>()))
      return;
    llvm::SmallPtrSet<const ValueDecl *, 4> Reported;
    for (const auto &[Seen, Where, Pointer, Given, Harm, OnDevice] :
         unsetUsesIn(TU)) {
      const ValueDecl *Unassigned = unassignedBehind(*Given);
      const ValueDecl *Name = Unassigned || Where != Seen->Node
                                  ? Unassigned
                                  : variableOf(withoutCasts(Pointer));
      if (Name && !Reported.insert(Name).second)
        continue;
      Report &Entry = report(
          Where, formatv("{0} {1}, but {2}", TU.quote(Pointer),
                         Unassigned ? "has not been set" : "is null", Harm));
      if (OnDevice)
        Entry.note(OnDevice->getBeginLoc(), "the GPU uses it here");
      Entry.notes(traceCalls(TU, *Seen, Where));
      if (Unassigned)
        Entry.note(Unassigned->getLocation(),
                   quote(Unassigned) + " is declared here, with no value");
    }
  }
};

} // namespace

extern const Rule UnsetPointer{
    "cuda-unset-pointer",
    Enabled::ByDefault,
    Fixes::None,
    "A pointer that is null or was never set reaches a CUDA call or a kernel.",
    make<UnsetPointerCheck>,
    Needs::AllHeaders};

} // namespace clang::cudatidy
