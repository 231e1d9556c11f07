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

/// Whether a value may be a pointer that the caller of a method supplies.
static bool comesFromCaller(const Stmt *Value, const CXXRecordDecl *Class) {
  return llvm::any_of(nodesIn(Value), [&](const Stmt *Node) {
    const auto *Name = dyn_cast<DeclRefExpr>(Node);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Variable || !(isa<ParmVarDecl>(Variable) || Variable->hasInit()))
      return false;
    const QualType Type = Variable->getType().getNonReferenceType();
    return !Type->isIntegralOrEnumerationType() &&
           Type->getAsCXXRecordDecl() != Class;
  });
}

static bool adoptsInto(const FunctionDecl *Method, const FieldDecl *Field,
                       const CXXRecordDecl *Class) {
  auto IsField = [&](const NamedDecl *Named) {
    return Named && Named->getDeclName() == Field->getDeclName();
  };
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      if (IsField(Each->getAnyMember()) &&
          comesFromCaller(Each->getInit(), Class))
        return true;
  return Method->getBody() &&
         llvm::any_of(nodesIn(Method->getBody()), [&](const Stmt *Node) {
           const auto *Store = dyn_cast<BinaryOperator>(Node);
           const auto *Member = Store && Store->getOpcode() == BO_Assign
                                    ? dyn_cast<MemberExpr>(Store->getLHS())
                                    : nullptr;
           return Member && IsField(Member->getMemberDecl()) &&
                  comesFromCaller(Store->getRHS(), Class);
         });
}

/// Another unit may make an object of a view such as a span, with an instance
/// of a template that this unit has no use for.
static bool isSetByOtherInstances(const ValueDecl *Holder, const Unit &TU) {
  const auto *Field = dyn_cast<FieldDecl>(Holder);
  const auto *Class =
      Field ? dyn_cast<CXXRecordDecl>(Field->getParent()) : nullptr;
  if (!Class || TU.Sources.isInMainFile(Class->getLocation()))
    return false;
  if (const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern())
    Class = Pattern;
  return llvm::any_of(Class->decls(), [&](const Decl *Member) {
    const FunctionDecl *Method = Member->getAsFunction();
    Method = Method ? Method->getDefinition() : nullptr;
    return Method && Method->isTemplated() && adoptsInto(Method, Field, Class);
  });
}

bool Holders::hasUnseenStores(const ValueDecl *Holder) const {
  const auto *Global = dyn_cast<VarDecl>(Holder);
  const Expr *Init = Global ? Global->getAnyInitializer() : nullptr;
  return !TU.isUsers(Holder->getLocation()) ||
         isSetByOtherInstances(Holder, TU) ||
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
