#include "checks/analysis/memory/state/Holders.h"
#include "checks/analysis/memory/facts/Layout.h"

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

/// Whether code in another unit might store to it.
static bool isOpenToOthers(const ValueDecl *Holder, const Unit &TU) {
  if (llvm::all_of(Holder->redecls(), [&](const Decl *Each) {
        const auto *Variable = dyn_cast<VarDecl>(Each);
        return TU.Sources.isInMainFile(Each->getLocation()) &&
               !(Variable && Variable->hasExternalStorage());
      }))
    return false;
  const auto *Class = dyn_cast<CXXRecordDecl>(Holder->getDeclContext());
  if (!Class)
    return Holder->isExternallyVisible();
  return Holder->getAccess() != AS_private || Class->hasFriends() ||
         llvm::any_of(Class->methods(), [](const CXXMethodDecl *Method) {
           return Method->isUserProvided() && !Method->isDefined() &&
                  !Method->isConst() && !Method->isPureVirtual() &&
                  !patternOf(Method)->hasBody();
         });
}

bool Holders::hasUnseenStores(const ValueDecl *Holder) const {
  return !TU.isUsers(Holder->getLocation()) || isOpenToOthers(Holder, TU) ||
         llvm::any_of(TU.Code.references(Holder), [&](const Expr *Use) {
           const auto *Cast = dyn_cast_or_null<CastExpr>(TU.Code.parent(Use));
           return !Visited.contains(Use) && TU.Code.owner(Use) &&
                  !(Cast && Cast->getCastKind() == CK_LValueToRValue);
         });
}

const Memory *Holders::commonTo(const ValueDecl *Holder) {
  const auto [Entry, IsNew] = Common.try_emplace(Holder);
  if (!IsNew || hasUnseenStores(Holder))
    return Entry->second ? &*Entry->second : nullptr;
  std::optional<Memory> Shared;
  for (const Memory *Each : Stored.lookup(Holder)) {
    if (Each && Each->Holder == Holder)
      continue;
    if (Each && Each->Holder)
      Each = commonTo(Each->Holder);
    if (!Each || Each->Where == Space::Unknown ||
        (Shared && Shared->Where != Each->Where))
      return nullptr;
    if (!Shared)
      Shared = *Each;
    else if (Shared->Allocator != Each->Allocator)
      Shared->Allocator = Family::None;
  }
  Entry->second = Shared;
  return Shared ? &*Entry->second : nullptr;
}

void Holders::resolve(std::deque<Block> &Blocks, bool MayRegister) {
  for (Block &Each : Blocks) {
    const Memory *Known = Each.Holder ? commonTo(Each.Holder) : nullptr;
    if (!Known || Each.Where != Space::Unknown ||
        (MayRegister && Known->Where == Space::Host))
      continue;
    const ValueDecl *Holder = Each.Holder;
    static_cast<Memory &>(Each) = *Known;
    Each.Holder = Holder;
  }
}

} // namespace clang::cudatidy
