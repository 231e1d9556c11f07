#include "checks/cuda/uses/SharedObjects.h"
#include "checks/cuda/calls/RuntimeApi.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

namespace {
struct SharedClasses {
  explicit SharedClasses(Unit &TU);
  /// Adds what a type is or points to, with its bases and members.
  void add(QualType Type);

  llvm::DenseSet<const Decl *> All;
};
} // namespace

void SharedClasses::add(QualType Type) {
  while (Type->isPointerType() || Type->isArrayType())
    Type = QualType(Type->getPointeeOrArrayElementType(), 0);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() ||
      !All.insert(Class->getCanonicalDecl()).second)
    return;
  for (const CXXBaseSpecifier &Base : Class->bases())
    add(Base.getType());
  for (const FieldDecl *Field : Class->fields())
    if (!Field->getType()->isPointerType())
      add(Field->getType());
}

static bool hasOwnNew(const CXXRecordDecl *Class) {
  auto HasPlainNew = [](const CXXRecordDecl *Each) {
    return Each
        ->lookup(
            Each->getASTContext().DeclarationNames.getCXXOperatorName(OO_New))
        .empty();
  };
  return !HasPlainNew(Class) || !Class->forallBases(HasPlainNew);
}

/// Whether a cast makes objects of raw memory that may be any allocator's.
static bool givesTypeToMemory(const ExplicitCastExpr *Cast, Unit &TU) {
  const std::optional<Call> Site = callOf(withoutCasts(Cast));
  const ApiFunction *Row =
      Site ? TU.get<RuntimeApi>().find(Site->Callee) : nullptr;
  const QualType From = Cast->getSubExpr()->getType();
  return From->isPointerType() && !From->getPointeeType()->isRecordType() &&
         !(Row && Row->Allocator == Family::Malloc);
}

SharedClasses::SharedClasses(Unit &TU) {
  for (const CXXRecordDecl *Class : TU.Code.declared<CXXRecordDecl>())
    if (Class->isThisDeclarationADefinition() && !Class->isDependentContext() &&
        hasOwnNew(Class))
      add(TU.AST.getCanonicalTagType(Class));
  for (const CXXNewExpr *New : TU.Code.all<CXXNewExpr>())
    if (New->getNumPlacementArgs() > 0 ||
        (New->getOperatorNew() &&
         TU.isUsers(New->getOperatorNew()->getLocation())))
      add(New->getAllocatedType());
  for (const ExplicitCastExpr *Cast : TU.Code.all<ExplicitCastExpr>())
    if (givesTypeToMemory(Cast, TU))
      add(Cast->getType());
  for (const ValueDecl *Each : TU.Code.declared<ValueDecl>())
    if (isManagedVariable(Each))
      add(Each->getType());
    else if (const auto Kind = containerOf(Each->getType());
             Kind && !Kind->Element.isNull() && !Kind->onDevice() &&
             Kind->Elements != Container::Memory::Host)
      add(Kind->Element);
  for (const ApiCall &Site : TU.get<RuntimeApi>().calls())
    if (const Expr *Result = Site[Role::Result])
      add(withoutCasts(Result)->getType());
}

bool mayBeShared(const CXXRecordDecl *Class, Unit &TU) {
  return hasOwnNew(Class) ||
         TU.get<SharedClasses>().All.contains(Class->getCanonicalDecl());
}

} // namespace clang::cudatidy
