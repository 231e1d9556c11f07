#include "checks/analysis/kernel/launch/Binding.h"
#include "checks/analysis/memory/facts/Layout.h"
#include <set>

namespace clang::cudatidy::kernel {

static const Reading *readingAt(const LaunchUse *Start,
                                const std::optional<Slot> &Given) {
  if (!Start || !Given ||
      Start->Arguments.size() != Start->Site.Callee->getNumParams())
    return nullptr;
  const QualType Type =
      Start->Site.Callee->getParamDecl(Given->Argument)->getType();
  if (isScalar(Type))
    return &Start->Arguments[Given->Argument];
  for (const auto &[Argument, Offset, Held] : Start->Members)
    if (Argument == Given->Argument && Offset == Given->Offset)
      return &Held;
  return nullptr;
}

static std::optional<Binding::Room> roomOf(const Buffer &Memory,
                                           const LaunchUse *Start) {
  if (Memory.Bytes)
    return Binding::Room{0, *Memory.Bytes};
  if (Memory.Is == Buffer::Kind::Dynamic && Start && Start->SharedBytes)
    return Binding::Room{0, *Start->SharedBytes};
  const Reading *Given = readingAt(Start, Memory.Pointer);
  if (!Given || !Given->Target || !Given->Number || !Given->Now.Size ||
      Given->Now.hasEnded() || Given->Now.ReservedBy || Start->IsGuarded ||
      Given->Now.Size == Term())
    return std::nullopt;
  return Binding::Room{*Given->Number, *Given->Now.Size - *Given->Number};
}

namespace {
/// Copies the host's terms. A member that unseen code might have changed is
/// taken to be the same, and what the path pins down becomes a constant.
class Importer {
public:
  Importer(const MemoryFacts &Host, Atoms &Spare, Binding &Into)
      : Host(Host), Spare(Spare), Into(Into) {}

  Term import(const Term &Number);
  /// The same for a size, whose unknowns get values in a sample.
  Term importSize(const std::optional<Term> &Number, Interval Values = {0});
  bool knowsAllOf(const Term &Number);

private:
  Term import(const Atom *Which);

  const MemoryFacts &Host;
  Atoms &Spare;
  Binding &Into;
  llvm::DenseMap<const Atom *, Term> Imported;
};
} // namespace

Term Importer::import(const Atom *Which) {
  if (const auto Known = Imported.find(Which); Known != Imported.end())
    return Known->second;
  Term Made;
  if (const Interval Values = Into.Start->Path.valuesOf(Term::of(Which));
      Values.Low == Values.High && !Which->Of) {
    Made = Values.Low;
  } else if (const Operation *Of = Which->Of) {
    Made = Spare.apply(Of->Is, import(Of->Left), import(Of->Right));
  } else if (const Atom *First = Host.Rereadings.lookup(Which)) {
    Made = import(First);
  } else {
    Made = Spare.within(Which->Values);
    if (const InitListExpr *Table = Host.Choices.lookup(Which))
      for (const Expr *Each : Table->inits())
        if (const auto *Literal =
                dyn_cast<IntegerLiteral>(Each->IgnoreParenImpCasts()))
          Into.Choices.emplace_back(
              Made.soleAtom(), Literal->getValue().getLimitedValue(INT32_MAX));
  }
  return Imported[Which] = Made;
}

Term Importer::import(const Term &Number) {
  Term Sum = Number.fixedPart();
  for (const auto &[Of, Multiple] : Number.addends())
    Sum = Sum + import(Of) * Multiple;
  return Sum;
}

Term Importer::importSize(const std::optional<Term> &Number, Interval Values) {
  Term Made = Number ? import(*Number) : Spare.within(Values);
  for (const Atom *Each : Made.unknowns())
    if (!llvm::is_contained(Into.Unknowns, Each))
      Into.Unknowns.push_back(Each);
  return Made;
}

bool Importer::knowsAllOf(const Term &Number) {
  return llvm::all_of(Number.unknowns(), [&](const Atom *Each) {
    return Imported.contains(Each) ||
           Imported.contains(Host.Rereadings.lookup(Each));
  });
}

Binding bind(const Model &Kernel, const LaunchUse *Start,
             const MemoryFacts &Host, Atoms &Spare) {
  Binding Made{Start};
  Importer From(Host, Spare, Made);
  for (const unsigned Axis : llvm::seq(3U)) {
    Made.Grid[Axis] = From.importSize(Start ? Start->Grid[Axis] : std::nullopt);
    Made.Block[Axis] =
        From.importSize(Start ? Start->Block[Axis] : std::nullopt);
  }
  for (const Input &Each : Kernel.Inputs) {
    const Reading *Given = readingAt(Start, Each.Given);
    const std::optional<Term> Number =
        Given && !Given->Target ? Given->Number : std::nullopt;
    Made.Inputs.push_back(Each.IsSize ? From.importSize(Number, Each.Is->Values)
                          : Number    ? From.import(*Number)
                                      : Spare.within(Each.Is->Values));
  }
  for (const Buffer &Each : Kernel.Buffers)
    if (auto &Room = Made.Rooms.emplace_back(roomOf(Each, Start)))
      Room = {From.importSize(Room->Before), From.importSize(Room->After)};
  if (!Start)
    return Made;
  if (Start->SharedBytes)
    Made.SharedBytes = From.import(*Start->SharedBytes);
  for (const PathCondition::Fact *Each : Start->Path.facts())
    if (From.knowsAllOf(Each->About))
      Made.Facts.push_back({From.import(Each->About), Each->That});
  return Made;
}

/// Whether Outer is a visit to the same launch, by the same calls and more.
static bool extends(const LaunchUse &Outer, const LaunchUse &Inner) {
  const Activation *Mine = Outer.Context;
  for (const Activation *Theirs = Inner.Context; Theirs;
       Theirs = Theirs->Caller, Mine = Mine->Caller)
    if (!Mine || Mine->Site != Theirs->Site)
      return false;
  return Mine && Outer.Node == Inner.Node;
}

/// The sizes of a launch, with its unknowns numbered in order.
static std::string shapeOf(const Binding &Bound) {
  std::string Shape;
  auto Add = [&](auto &Self, const Term &Number) -> void {
    Shape += std::to_string(Number.fixedPart()) + "(";
    for (const auto &[Of, Multiple] : Number.addends()) {
      Shape += std::to_string(Multiple) + "*";
      if (!Of->Of || Of->Depth > 4) {
        Shape += std::to_string(llvm::find(Bound.Unknowns, Of) -
                                Bound.Unknowns.begin());
        continue;
      }
      Self(Self, Of->Of->Left);
      Shape += BinaryOperator::getOpcodeStr(Of->Of->Is);
      Self(Self, Of->Of->Right);
    }
    Shape += ")";
  };
  for (const Term &Each :
       llvm::concat<const Term>(Bound.Grid, Bound.Block, Bound.Inputs))
    Add(Add, Each);
  for (const std::optional<Binding::Room> &Each : Bound.Rooms)
    Add(Add, Each ? Each->After : 0);
  return Shape;
}

std::vector<Binding> bindAll(const Model &Kernel,
                             ArrayRef<const LaunchUse *> Launches,
                             const MemoryFacts &Host, Atoms &Spare) {
  constexpr size_t MostVisits = 64;
  Launches = Launches.take_front(MostVisits);
  std::vector<Binding> All;
  std::set<std::pair<std::string, const Expr *>> Shapes;
  for (const bool HasCaller : {false, true})
    for (const LaunchUse *Start : Launches) {
      if ((Start->Site.isRejected() && !Start->isElsewhere()) ||
          HasCaller != llvm::any_of(Launches, [&](const LaunchUse *Other) {
            return extends(*Other, *Start);
          }))
        continue;
      Binding Made = bind(Kernel, Start, Host, Spare);
      Made.HasCaller = HasCaller;
      if (Shapes.emplace(shapeOf(Made), Start->Node).second)
        All.push_back(std::move(Made));
    }
  if (All.empty())
    All.push_back(bind(Kernel, nullptr, Host, Spare));
  return All;
}

const Operation *divisionIn(const Term &Blocks) {
  for (const auto &[Of, Multiple] : Blocks.addends())
    if (Of->Of && (Of->Of->Is == BO_Div || Of->Of->Is == BO_Shr))
      return Of->Of;
  return nullptr;
}

bool roundsUp(const Term &Blocks) {
  const Operation *Division = divisionIn(Blocks);
  return Division &&
         (Blocks.fixedPart() > 0 || Division->Left.fixedPart() > 0 ||
          (Division->Right.soleAtom() &&
           Division->Left.multipleOf(Division->Right.soleAtom()) == 1));
}

} // namespace clang::cudatidy::kernel
