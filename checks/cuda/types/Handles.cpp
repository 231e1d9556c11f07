#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

StringRef Handle::description() const {
  return isRaw()                 ? "a raw pointer"
         : Is == Form::DevicePtr ? "a thrust::device_ptr"
                                 : "a device_vector iterator";
}

std::optional<Handle> handleOf(QualType Type) {
  if (Type.isNull())
    return std::nullopt;
  Type = Type.getNonReferenceType();
  if (Type->isPointerType() && !Type->isFunctionPointerType())
    return Handle{Handle::Form::Raw, Type->getPointeeType()};
  if (const auto *Pointer = thrustInstance(Type, "device_ptr"))
    return Handle{Handle::Form::DevicePtr, typeArgument(Pointer, 0)};
  if (const auto *Pointer = thrustInstance(
          typeArgument(thrustInstance(Type, "normal_iterator"), 0),
          "device_ptr"))
    return Handle{Handle::Form::Iterator, typeArgument(Pointer, 0)};
  return std::nullopt;
}

QualType proxiedElement(QualType Type) {
  const QualType Element =
      typeArgument(thrustInstance(Type, "device_reference"), 0);
  return Element.isNull() ? Element : Element.getUnqualifiedType();
}

SmallVector<const NamedDecl *, 2> membersNamed(QualType Class,
                                               DeclarationName Name) {
  SmallVector<const NamedDecl *, 2> Found;
  const CXXRecordDecl *Record =
      Class.getNonReferenceType()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition())
    return Found;
  for (const NamedDecl *Each : Record->getDefinition()->lookup(Name))
    Found.push_back(Each->getUnderlyingDecl());
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (Found.empty() && !Base.getType()->isDependentType())
      Found = membersNamed(Base.getType(), Name);
  return Found;
}

QualType valueTypeOf(QualType Iterator) {
  Iterator = Iterator.getNonReferenceType();
  if (Iterator->isPointerType() || Iterator->isArrayType())
    return {Iterator->getPointeeOrArrayElementType(), 0};
  if (const CXXRecordDecl *Record = Iterator->getAsCXXRecordDecl())
    for (const NamedDecl *Each : membersNamed(
             Iterator, &Record->getASTContext().Idents.get("value_type")))
      if (const auto *Alias = dyn_cast<TypedefNameDecl>(Each))
        return Alias->getUnderlyingType()
            .getCanonicalType()
            .getUnqualifiedType();
  return {};
}

bool isWrittenTo(const Expr *Element, const Unit &TU) {
  const Stmt *Parent = TU.Code.writtenParent(Element);
  if (const auto *Step = dyn_cast_or_null<UnaryOperator>(Parent))
    return Step->isIncrementDecrementOp();
  if (const auto *Store = dyn_cast_or_null<BinaryOperator>(Parent))
    return Store->isAssignmentOp() &&
           asWritten(Store->getLHS()) == asWritten(Element);
  const auto *Site = dyn_cast_or_null<CXXOperatorCallExpr>(Parent);
  return Site && asWritten(Site->getArg(0)) == asWritten(Element) &&
         (Site->isAssignmentOp() || Site->getOperator() == OO_PlusPlus ||
          Site->getOperator() == OO_MinusMinus);
}

bool leadsInto(QualType Type, QualType Vector) {
  Type = Type.getNonReferenceType();
  if (Type->isPointerType() || Type->isArrayType())
    return leadsInto(QualType(Type->getPointeeOrArrayElementType(), 0), Vector);
  if (const auto *Iterator = thrustInstance(Type, "normal_iterator"))
    return leadsInto(typeArgument(Iterator, 0), Vector);
  for (const StringRef Name : {"device_ptr", "device_reference"})
    if (const auto *Fancy = thrustInstance(Type, Name))
      return ASTContext::hasSameUnqualifiedType(typeArgument(Fancy, 0),
                                                containerOf(Vector)->Element);
  return ASTContext::hasSameUnqualifiedType(Type, Vector);
}

} // namespace clang::cudatidy
