#include "checks/analysis/memory/state/Holders.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/cuda/uses/Ownership.h"

namespace clang::cudatidy {

bool Holders::isHolder(const ValueDecl *Named) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
  if (!isa_and_nonnull<FieldDecl>(Named) &&
      !(Variable && Variable->hasGlobalStorage()))
    return false;
  const QualType Held =
      Named->getASTContext().getBaseElementType(Named->getType());
  return Held->isPointerType() || isHandle(Held);
}

void Holders::noteStore(const ValueDecl *Holder, const Block *Target) {
  Stored[Holder].push_back({Target, Logs.size() - 1, Logs.back().size()});
}

bool Holders::hasUnseenStores(const ValueDecl *Holder) const {
  const auto *Global = dyn_cast<VarDecl>(Holder);
  const Expr *Init = Global ? Global->getAnyInitializer() : nullptr;
  return !TU.isUsers(Holder->getLocation()) ||
         (Init && !isa<IntegerLiteral, GNUNullExpr, CXXNullPtrLiteralExpr>(
                      withoutCasts(Init))) ||
         llvm::any_of(TU.Code.references(Holder), [&](const Expr *Use) {
           const auto *Cast = dyn_cast_or_null<CastExpr>(TU.Code.parent(Use));
           return !Visited.contains(Use) && TU.Code.owner(Use) &&
                  !(Cast && Cast->getCastKind() == CK_LValueToRValue);
         });
}

std::optional<Memory> Holders::storedIn(const ValueDecl *Holder) {
  if (hasUnseenStores(Holder))
    return Memory();
  std::optional<Memory> Shared;
  for (const Put &Store : Stored.lookup(Holder)) {
    const Memory *Each = Store.Target;
    if (Each && Each->Holder == Holder)
      continue;
    if (Each && Each->Holder)
      Each = commonTo(Each->Holder);
    if (!Each || Each->Where == Space::Unknown ||
        (Shared && Shared->Where != Each->Where))
      return Memory();
    if (!Shared)
      Shared = *Each;
    else if (Shared->Allocator != Each->Allocator)
      Shared->Allocator = Family::None;
  }
  if (TU.get<RuntimeApi>().registersMemory() &&
      (!Shared || Shared->Where == Space::Host))
    return Memory();
  return Shared;
}

std::optional<ArrayRef<unsigned>>
Holders::doubtsAbout(const ValueDecl *Holder) const {
  if (hasUnseenStores(Holder))
    return ArrayRef<unsigned>();
  std::optional<ArrayRef<unsigned>> Fewest;
  for (const auto &[Target, Log, Asked] : Stored.lookup(Holder)) {
    const ValueDecl *From = Target ? Target->Holder : nullptr;
    const bool IsUnknown = From ? From != Holder && isOpenToOtherUnits(From, TU)
                                : !Target || Target->Where == Space::Unknown;
    if (IsUnknown && (!Fewest || Asked < Fewest->size()))
      Fewest = Logs[Log].getArrayRef().take_front(Asked);
  }
  return Fewest;
}

const Memory *Holders::commonTo(const ValueDecl *Holder) {
  const auto [Entry, IsNew] = Common.try_emplace(Holder);
  if (IsNew && !isOpenToOtherUnits(Holder, TU))
    Entry->second = storedIn(Holder);
  return Entry->second && Entry->second->Where != Space::Unknown
             ? &*Entry->second
             : nullptr;
}

void Holders::describe(Block &Read, const Memory &Known) {
  const ValueDecl *Holder = Read.Holder;
  if (Read.Where == Space::Unknown && !Read.IsQueried)
    static_cast<Memory &>(Read) = Known;
  Read.Holder = Holder;
}

void Holders::resolve(std::deque<Block> &Blocks) {
  for (Block &Each : Blocks)
    if (const Memory *Known = Each.Holder ? commonTo(Each.Holder) : nullptr)
      describe(Each, *Known);
}

} // namespace clang::cudatidy
