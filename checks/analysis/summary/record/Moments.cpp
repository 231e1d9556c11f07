// The part of the recorder that picks the events which a caller's values could
// turn into faults. The function's own unit judges the others.

#include "checks/analysis/summary/record/Recorder.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy::summary {

static constexpr size_t MostUses = 96;
/// Of each of the other kinds.
static constexpr size_t MostEvents = 24;

static bool isWithinReach(const Event &Seen) {
  return !Seen.Context || Seen.Context->Depth <= Effort::DeepestCall;
}

static bool isCallers(const Reading &Seen) {
  return Seen.Target && static_cast<const Block *>(Seen.Target)->From &&
         Seen.Now.State == Condition::Life::Alive;
}

bool Recorder::isGiven(const std::optional<Term> &Number) const {
  return Number && llvm::any_of(Number->unknowns(), [&](const Atom *Each) {
           return GivenAtoms.contains(Each);
         });
}

bool Recorder::isGiven(const Reading &Seen) const {
  return isCallers(Seen) || isGiven(Seen.Number) || isGiven(Seen.Now.Size);
}

Moment Recorder::momentOf(const Event &Seen) {
  Moment When{Nodes.add(Seen.Node)};
  When.IsBlind = Seen.IsBlind;
  // The outermost call is the one that the summary stands for.
  for (const Activation *Each = Seen.Context; Each && Each->Caller;
       Each = Each->Caller)
    When.Calls.insert(When.Calls.begin(),
                      {Nodes.add(Each->Site), Nodes.add(Each->Callee)});
  const auto Facts = Seen.Path.facts();
  for (const PathCondition::Fact *Each : llvm::reverse(Facts))
    if (isGiven(Each->About))
      When.Path.push_back({Numbers.of(Each->About), Each->That, Each->IsFlag});
    else
      When.IsBlind |= Each->IsFlag;
  When.IsBlind |=
      Seen.IsGuarded &&
      llvm::none_of(When.Path, [](const Fact &Each) { return Each.IsFlag; });
  return When;
}

void Recorder::recordUses() {
  // The first few stand for the rest, unless they all depend on the caller.
  constexpr unsigned MostAlike = 2;
  std::map<std::tuple<const Memory *, const Expr *, std::array<int, 7>>,
           unsigned>
      Counts;
  for (const Access &Seen : Run.Facts.Accesses) {
    const QualType Type = Seen.Node->getType();
    const bool IsConditional =
        llvm::any_of(Seen.Path.facts(), [&](const PathCondition::Fact *Each) {
          return isGiven(Each->About);
        });
    if (!isCallers(Seen.Pointer) || !isWithinReach(Seen) ||
        Does.Uses.size() == MostUses ||
        (Seen.Agent == Access::By::Host &&
         Seen.Pointer.space() == Space::Host) ||
        // The checks on containers report these where they are.
        (Seen.Agent == Access::By::Device &&
         (containerBehind(Type) || !containerMembers(Type, true).empty())) ||
        ++Counts[{Seen.Pointer.Target,
                  Seen.Site,
                  {llvm::to_underlying(Seen.Agent), Seen.Reads, Seen.Writes,
                   Seen.IsGuarded, Seen.FollowsWait, Seen.Racing.has_value(),
                   IsConditional}}] > (IsConditional ? MostAlike : 1))
      continue;
    Does.Uses.push_back(
        {momentOf(Seen), Seen.Agent, datumOf(Seen.Pointer), termOf(Seen.Bytes),
         Seen.Reads, Seen.Writes, Nodes.add(Seen.Site), Nodes.add(Seen.Use),
         Seen.IsIndirect, !Seen.Pointer.Now.IsFresh, Seen.FollowsWait,
         Seen.Racing ? std::optional(startOf(*Seen.Racing)) : std::nullopt,
         Seen.Expected});
  }
}

Operand Recorder::operandOf(const Reading &Seen) {
  return {datumOf(Seen), termOf(Seen.Now.Size)};
}

template <typename CallKind>
LibraryCall Recorder::recordCall(const Invocation<CallKind> &Seen) {
  LibraryCall Made{momentOf(Seen)};
  for (const Reading &Each : Seen.Arguments)
    Made.Arguments.push_back(operandOf(Each));
  return Made;
}

void Recorder::recordCalls() {
  // Each pass of a loop makes an event.
  llvm::DenseSet<std::pair<const Expr *, const Memory *>> Met;
  auto IsWanted = [&](const Event &Seen, ArrayRef<Reading> Operands,
                      size_t Count) {
    const Reading *First = llvm::find_if(Operands, isCallers);
    return First != Operands.end() && Count < MostEvents &&
           isWithinReach(Seen) && Met.insert({Seen.Node, First->Target}).second;
  };
  for (const Release &Seen : Run.Facts.Releases)
    if (IsWanted(Seen, Seen.Pointer, Does.Releases.size()))
      Does.Releases.push_back({momentOf(Seen), datumOf(Seen.Pointer), Seen.By});
  for (const ApiUse &Seen : Run.Facts.ApiUses)
    if (Seen.Site.Api->isCuda() &&
        (Seen.Site.Api->Does == Effect::Copy ||
         Seen.Site.Api->Does == Effect::Set) &&
        IsWanted(Seen, Seen.Arguments, Does.Calls.size()))
      Does.Calls.push_back(recordCall(Seen));
  for (const AlgorithmUse &Seen : Run.Facts.Algorithms)
    if (IsWanted(Seen, Seen.Arguments, Does.Algorithms.size()))
      Does.Algorithms.push_back({recordCall(Seen), Seen.Site.IsStd,
                                 Seen.Site.Policy != nullptr, Seen.Site.side(),
                                 Seen.Site.Form});
}

void Recorder::recordLaunches() {
  llvm::DenseSet<const Expr *> Met;
  auto IsGiven = [&](const auto &Each) { return isGiven(Each); };
  for (const LaunchUse &Seen : Run.Facts.Launches) {
    const bool Varies =
        llvm::any_of(Seen.Arguments, IsGiven) ||
        llvm::any_of(Seen.Grid, IsGiven) || llvm::any_of(Seen.Block, IsGiven) ||
        isGiven(Seen.SharedBytes) ||
        llvm::any_of(Seen.Members, [&](const LaunchUse::Member &Each) {
          return isGiven(Each.Given);
        });
    if (!Varies || (Seen.Site.isRejected() && !Seen.isElsewhere()) ||
        !isWithinReach(Seen) || Does.Launches.size() == MostEvents ||
        !Met.insert(Seen.Node).second)
      continue;
    KernelLaunch Made{recordCall(Seen), Nodes.add(Seen.Site.Grid),
                      Nodes.add(Seen.Site.Block)};
    for (const unsigned Axis : llvm::seq(3U)) {
      Made.Grid[Axis] = termOf(Seen.Grid[Axis]);
      Made.Block[Axis] = termOf(Seen.Block[Axis]);
    }
    Made.SharedBytes = termOf(Seen.SharedBytes);
    for (const auto &[Argument, Offset, Held] : Seen.Members)
      Made.Members.push_back({Argument, Offset, operandOf(Held)});
    Does.Launches.push_back(std::move(Made));
    Launched.push_back(Seen.Site.Callee);
  }
}

} // namespace clang::cudatidy::summary
