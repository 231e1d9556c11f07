#include "checks/analysis/memory/facts/Layout.h"
#include "checks/cuda/types/Types.h"
#include "clang/AST/RecordLayout.h"

namespace clang::cudatidy {

static bool hasLayout(const RecordDecl *Record) {
  const RecordDecl *Definition = Record ? Record->getDefinition() : nullptr;
  return Definition && !Definition->isInvalidDecl() &&
         Definition->isCompleteDefinition() && !Definition->isDependentType();
}

std::optional<int64_t> sizeOf(QualType Type, const ASTContext &AST) {
  if (Type.isNull() || Type->isDependentType() || Type->containsErrors() ||
      Type->isUndeducedType() || Type->isPlaceholderType() ||
      !Type->isObjectType() || Type->isIncompleteType() ||
      !Type->isConstantSizeType())
    return std::nullopt;
  const RecordDecl *Record = AST.getBaseElementType(Type)->getAsRecordDecl();
  if (Record && !hasLayout(Record))
    return std::nullopt;
  return AST.getTypeSizeInChars(Type).getQuantity();
}

std::optional<int64_t> offsetOf(const FieldDecl *Field) {
  if (!hasLayout(Field->getParent()) || Field->isBitField())
    return std::nullopt;
  return Field->getASTContext().getFieldOffset(Field) / CHAR_BIT;
}

std::optional<int64_t> offsetOf(const CXXBaseSpecifier &Base,
                                const CXXRecordDecl *Derived) {
  if (!hasLayout(Derived) || Base.isVirtual())
    return std::nullopt;
  return Derived->getASTContext()
      .getASTRecordLayout(Derived)
      .getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
      .getQuantity();
}

const FieldDecl *fieldNamed(QualType Type, StringRef Name) {
  if (const RecordDecl *Record =
          Type.isNull() ? nullptr : Type->getAsRecordDecl())
    for (const FieldDecl *Field : Record->fields())
      if (nameOf(Field) == Name)
        return Field;
  return nullptr;
}

static void addLeaves(const Leaf &Part, const ASTContext &AST, Leaves &Found) {
  constexpr size_t MostLeaves = 96;
  constexpr uint64_t LongestArray = 4;
  const auto &[Offset, Type, Path] = Part;
  const ConstantArrayType *Array = AST.getAsConstantArrayType(Type);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  auto AddAt = [&](std::optional<int64_t> Inner, QualType Of, StringRef Name) {
    if (Inner && Found.All.size() < MostLeaves)
      addLeaves({Part.Offset + *Inner, Of, Part.Path + Name.str()}, AST, Found);
    else
      Found.AreAll = false;
  };
  if (Type->isReferenceType() || isScalar(Type)) {
    Found.All.push_back(Part);
  } else if (Array && sizeOf(Type, AST) && Array->getSize().ule(LongestArray)) {
    const QualType Element = Array->getElementType();
    for (const int64_t Index : llvm::seq(Array->getSExtSize()))
      AddAt(Index * sizeOf(Element, AST).value_or(0), Element,
            "[" + std::to_string(Index) + "]");
  } else if (const auto Span =
                 nameOf(Class) == "span" ? viewOf(Type) : std::nullopt) {
    // Its members go by the names that users know.
    AddAt(0, AST.getPointerType(Span->Element), "");
    if (!Span->Extent)
      AddAt(View::SizeOffset, AST.getSizeType(), ".size()");
  } else if (hasLayout(Class) && !Class->isUnion()) {
    for (const CXXBaseSpecifier &Base : Class->getDefinition()->bases())
      AddAt(offsetOf(Base, Class), Base.getType(), "");
    for (const FieldDecl *Field : Class->fields())
      AddAt(offsetOf(Field), Field->getType(),
            Field->getIdentifier() ? "." + Field->getName().str() : "");
  } else {
    Found.AreAll = false;
  }
}

Leaves leavesOf(QualType Type, const ASTContext &AST) {
  Leaves Found;
  addLeaves({0, Type, ""}, AST, Found);
  return Found;
}

Width widthOf(QualType Type, const ASTContext &AST) {
  return {AST.getIntWidth(Type), Type->isSignedIntegerOrEnumerationType()};
}

bool overflows32Bits(int64_t Number, QualType Type, const ASTContext &AST) {
  return Type->isIntegerType() && sizeOf(Type, AST) == sizeof(int32_t) &&
         Number > Interval::of(widthOf(Type, AST)).High;
}

static QualType handled(QualType Type) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type.getNonReferenceType()->getAsCXXRecordDecl());
  const StringRef Name = nameOf(Class);
  auto IsAnyOf = [&](std::initializer_list<StringRef> Names) {
    return llvm::is_contained(Names, Name) &&
           (isInThrust(Class) || isInStd(Class));
  };
  if (IsAnyOf({"normal_iterator", "__normal_iterator"}))
    return pointeeOf(typeArgument(Class, 0));
  if (!IsAnyOf({"device_ptr", "pointer", "device_reference", "reference",
                "unique_ptr", "shared_ptr", "__shared_ptr",
                "__shared_ptr_access", "span"}))
    return {};
  const QualType Held = typeArgument(Class, 0);
  return !Held.isNull() && Held->isIncompleteArrayType() ? pointeeOf(Held)
                                                         : Held;
}

bool isHandle(QualType Type) { return !handled(Type).isNull(); }

bool isProxy(QualType Type) {
  return thrustInstance(Type, "device_reference") ||
         thrustInstance(Type, "reference");
}

bool isDeviceHandle(QualType Type) {
  if (const auto *Iterator = thrustInstance(Type, "normal_iterator"))
    Type = typeArgument(Iterator, 0);
  return thrustInstance(Type, "device_ptr") && isOfCudaSystem(Type);
}

std::optional<View> viewOf(QualType Type) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type.getNonReferenceType()->getAsCXXRecordDecl());
  const StringRef Name = nameOf(Class);
  const bool IsAccessor =
      Name.ends_with("TensorAccessor") || Name.ends_with("TensorAccessorBase");
  if (!(IsAccessor
            ? isInTorch(Class)
            : (Name == "span" || Name == "mdspan") && isInCudaStd(Class)) ||
      !hasLayout(Class))
    return std::nullopt;
  if (Name == "span") {
    const llvm::APSInt Extent = Class->getTemplateArgs()[1].getAsIntegral();
    return View{typeArgument(Class, 0), 0, true,
                Extent.isAllOnes() ? std::nullopt : Extent.tryExtValue()};
  }
  for (const Leaf &Each :
       leavesOf(Type.getNonReferenceType(), Class->getASTContext()).All)
    if (Each.Type->isPointerType())
      return View{Each.Type->getPointeeType(), Each.Offset};
  return std::nullopt;
}

static StringRef aliasOf(QualType Type) {
  const auto *Alias = Type->getAs<TypedefType>();
  return Alias ? nameOf(Alias->getDecl()) : "";
}

bool isNumberedHandle(QualType Type) { return aliasOf(Type) == "cufftHandle"; }

bool isDeviceAddress(QualType Type) { return aliasOf(Type) == "CUdeviceptr"; }

bool isScalar(QualType Type) { return Type->isScalarType() || isHandle(Type); }

QualType pointeeOf(QualType Type) {
  if (Type.isNull())
    return {};
  Type = Type.getNonReferenceType();
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return Array->getElementType();
  return Type->isPointerType() ? Type->getPointeeType() : handled(Type);
}

} // namespace clang::cudatidy
