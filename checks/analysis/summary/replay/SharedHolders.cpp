#include "checks/analysis/summary/replay/SharedHolders.h"
#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/summary/format/Nodes.h"
#include "checks/cuda/uses/Ownership.h"
#include "llvm/ADT/MapVector.h"

namespace clang::cudatidy {

namespace {
struct HeldMemory {
  std::vector<summary::Node> Nodes;
  Memory::Kind Is{};
  Space Where{};
  Family Allocator{};
  summary::Ref Origin = 0;
  summary::Ref Variable = 0;
};

CUDA_TIDY_FIELDS(HeldMemory, Nodes, Is, Where, Allocator, Origin, Variable)
} // namespace

static uint8_t kindOf(Space Where, Family Allocator) {
  constexpr unsigned Families = 8;
  return Where == Space::Unknown ? 0
                                 : (llvm::to_underlying(Where) * Families) +
                                       llvm::to_underlying(Allocator);
}

static uint64_t kindsWhere(llvm::function_ref<bool(Space, Family)> Holds) {
  uint64_t Kinds = 0;
  for (const Space Where :
       {Space::Host, Space::Pinned, Space::Managed, Space::Device})
    for (const Family Allocator :
         llvm::enum_seq_inclusive(Family::None, Family::NewArray,
                                  llvm::force_iteration_on_noniterable_enum))
      Kinds |= uint64_t{Holds(Where, Allocator)} << kindOf(Where, Allocator);
  return Kinds;
}

static uint64_t kindsIn(Space Wanted) {
  return kindsWhere([&](Space Where, Family) { return Where == Wanted; });
}

/// For each holder, the kinds of memory that would change what a rule says.
static llvm::MapVector<const ValueDecl *, uint64_t>
kindsThatMatter(const MemoryFacts &Facts, const ASTContext &AST) {
  const uint64_t OnHost = kindsIn(Space::Host);
  const uint64_t OnDevice = kindsIn(Space::Device);
  const uint64_t Managed = kindsIn(Space::Managed);
  llvm::MapVector<const ValueDecl *, uint64_t> Kinds;
  auto Add = [&](const Reading *Pointer, uint64_t More) {
    if (Pointer && Pointer->Target && Pointer->Target->Holder &&
        Pointer->Target->Where == Space::Unknown)
      Kinds[Pointer->Target->Holder] |= More | Managed;
  };
  for (const Access &Use : Facts.Accesses)
    Add(&Use.Pointer, Use.Racing                               ? UINT64_MAX
                      : Use.Agent <= Access::By::HostAlgorithm ? OnDevice
                      : Use.Agent == Access::By::Device        ? OnHost
                                                               : 0);
  for (const ApiUse &Copy : Facts.ApiUses)
    for (const Role Operand : {Role::Destination, Role::Source})
      if (const auto SaysDevice = kindSaysDevice(Copy.Site, Operand, AST))
        Add(Copy[Operand], *SaysDevice ? OnHost : OnDevice);
  for (const Release &End : Facts.Releases)
    Add(&End.Pointer, kindsWhere([&](Space, Family Allocator) {
      return releaserOf(Allocator) != releaserOf(End.By);
    }));
  return Kinds;
}

static std::optional<Memory> agreedOn(const ValueDecl *Holder, uint64_t Kinds,
                                      Holders &Held, Unit &TU) {
  const std::optional<Memory> Own = Held.storedIn(Holder);
  if (!isOpenToOtherUnits(Holder, TU) || (Own && Own->Where == Space::Unknown))
    return std::nullopt;
  Elsewhere &Others = TU.get<Elsewhere>();
  Question Asked = Others.questionAbout(Holder, Question::About::Holder);
  // Braces set the members of an aggregate without naming them.
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Holder->getDeclContext());
      !Class || !Class->isAggregate())
    Asked.Scope.clear();
  Asked.Kinds = Kinds;
  if (Own)
    Asked.OwnKind = kindOf(Own->Where, Own->Allocator);
  const bool MayMatter = Kinds >> Asked.OwnKind.value_or(0) & 1U || !Own;
  const Answer *Given = MayMatter ? Others.ask(Asked) : nullptr;
  if (!Given || Own)
    return Given ? Own : std::nullopt;
  std::optional<HeldMemory> Read = unpack<HeldMemory>(Given->Body);
  if (!Read)
    return std::nullopt;
  summary::NodeReader Nodes(TU, *Given, std::move(Read->Nodes));
  return Memory{Read->Is, Read->Where, Read->Allocator,
                Nodes.expression(Read->Origin),
                Nodes.declaration(Read->Variable)};
}

void resolveSharedHolders(Unit &TU, MemoryFacts &Facts,
                          std::deque<Block> &Blocks) {
  if (!TU.get<Elsewhere>().Source)
    return;
  // An answer makes the unit run again, so it is asked only for a fault. With
  // one in sight, the rest may help to mend it.
  const auto Wanted = kindsThatMatter(Facts, TU.AST);
  if (llvm::count_if(Wanted, [&](const auto &Each) {
        return agreedOn(Each.first, Each.second, *Facts.Held, TU).has_value();
      }) == 0)
    return;
  std::map<const ValueDecl *, std::optional<Memory>> Agreed;
  for (const ValueDecl *Holder : llvm::make_first_range(Wanted))
    Agreed[Holder] = agreedOn(Holder, UINT64_MAX, *Facts.Held, TU);
  for (Block &Each : Blocks)
    if (const std::optional<Memory> &Known = Agreed[Each.Holder])
      Holders::describe(Each, *Known);
}

std::vector<Exported> exportSharedHolders(Unit &TU, std::string *Text) {
  Holders &Held = *TU.get<MemoryFacts>().Held;
  std::vector<Exported> All;
  for (const ValueDecl *Each : TU.Code.declared<ValueDecl>()) {
    if (!Holders::isHolder(Each) || Each->isTemplated() ||
        !Each->isCanonicalDecl() || !isOpenToOtherUnits(Each, TU))
      continue;
    const std::optional<Memory> Stored = Held.storedIn(Each);
    if (!Stored)
      continue;
    summary::NodeWriter Nodes(TU);
    HeldMemory Said{{},
                    Stored->Is,
                    Stored->Where,
                    Stored->Allocator,
                    Nodes.add(Stored->Origin),
                    Nodes.add(Stored->Variable)};
    Said.Nodes = Nodes.Nodes;
    All.push_back(Nodes.seal(TU.get<Elsewhere>().keyOf(Each), pack(Said)));
    All.back().Kind = kindOf(Stored->Where, Stored->Allocator);
    // What is stored may have come from any call.
    const auto Doubts = Held.doubtsAbout(Each);
    All.back().Asks =
        Doubts ? Doubts->vec() : TU.get<Elsewhere>().questionsAboutCalls();
    if (Text)
      *Text += formatv("{0} is set to {1}\n", Each->getQualifiedNameAsString(),
                       All.back().Kind ? describe(Stored->Where) : "anything");
  }
  return All;
}

} // namespace clang::cudatidy
