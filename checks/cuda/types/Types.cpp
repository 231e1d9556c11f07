#include "checks/cuda/types/Types.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::cudatidy {

static bool isInNamespace(const Decl *Declaration, StringRef Name) {
  for (const DeclContext *Scope = Declaration->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (nameOf(dyn_cast<NamespaceDecl>(Scope)) == Name)
      return true;
  return false;
}

static bool isInLibrary(const Decl *Declaration) {
  return Declaration->getASTContext().getSourceManager().isInSystemHeader(
      Declaration->getLocation());
}

bool isInThrust(const Decl *Declaration) {
  return Declaration && isInNamespace(Declaration, "thrust") &&
         isInLibrary(Declaration);
}

bool isInCub(const Decl *Declaration) {
  return Declaration && isInNamespace(Declaration, "cub") &&
         isInLibrary(Declaration);
}

bool isInTorch(const Decl *Declaration) {
  return Declaration &&
         (isInNamespace(Declaration, "at") ||
          isInNamespace(Declaration, "c10") ||
          isInNamespace(Declaration, "torch")) &&
         isInLibrary(Declaration);
}

bool isInCudaStd(const Decl *Declaration) {
  return Declaration && isInNamespace(Declaration, "std") &&
         isInNamespace(Declaration, "cuda") && isInLibrary(Declaration);
}

bool isInStd(const Decl *Declaration) {
  return Declaration &&
         (isInNamespace(Declaration, "std") ||
          isInNamespace(Declaration, "__gnu_cxx")) &&
         !isInNamespace(Declaration, "cuda") && isInLibrary(Declaration);
}

static const ClassTemplateSpecializationDecl *instanceOf(QualType Type) {
  return Type.isNull() ? nullptr
                       : dyn_cast_or_null<ClassTemplateSpecializationDecl>(
                             Type.getNonReferenceType()->getAsCXXRecordDecl());
}

const ClassTemplateSpecializationDecl *thrustInstance(QualType Type,
                                                      StringRef Name) {
  const auto *Instance = instanceOf(Type);
  return nameOf(Instance) == Name && isInThrust(Instance) ? Instance : nullptr;
}

const ClassTemplateSpecializationDecl *stdInstance(QualType Type,
                                                   StringRef Name) {
  const auto *Instance = instanceOf(Type);
  return nameOf(Instance) == Name && isInStd(Instance) ? Instance : nullptr;
}

static QualType typeAt(ArrayRef<TemplateArgument> Arguments, unsigned Index) {
  return Index < Arguments.size() &&
                 Arguments[Index].getKind() == TemplateArgument::Type
             ? Arguments[Index].getAsType()
             : QualType();
}

QualType typeArgument(const ClassTemplateSpecializationDecl *Instance,
                      unsigned Index) {
  return Instance ? typeAt(Instance->getTemplateArgs().asArray(), Index)
                  : QualType();
}

/// Whether Test holds for a class or, at any depth, for its template arguments.
static bool mentions(const TemplateArgument &Argument,
                     llvm::function_ref<bool(const NamedDecl *)> Test) {
  auto Any = [&](ArrayRef<TemplateArgument> Arguments) {
    return llvm::any_of(Arguments, [&](const TemplateArgument &Each) {
      return mentions(Each, Test);
    });
  };
  if (Argument.getKind() == TemplateArgument::Pack)
    return Any(Argument.getPackAsArray());
  if (Argument.getKind() == TemplateArgument::Declaration)
    return Test(Argument.getAsDecl());
  if (Argument.getKind() != TemplateArgument::Type)
    return false;
  const CXXRecordDecl *Record =
      Argument.getAsType().getNonReferenceType()->getAsCXXRecordDecl();
  const auto *Instance = instanceOf(Argument.getAsType());
  return Record && (Test(Record) ||
                    (Instance && Any(Instance->getTemplateArgs().asArray())));
}

/// Thrust's vectors are all one class, told apart by their allocator.
static Container::Memory memoryOf(QualType Allocator, Container::Memory Usual) {
  using enum Container::Memory;
  auto Uses = [&](StringRef Name) {
    return mentions(Allocator, [&](const NamedDecl *Each) {
      return nameOf(Each) == Name && isInThrust(Each);
    });
  };
  if (Allocator.isNull() || Allocator->isDependentType())
    return Usual;
  if (stdInstance(Allocator, "allocator"))
    return Host;
  if (Uses("cudaMallocManaged"))
    return Managed;
  if (Uses("device_allocator") || Uses("device_malloc_allocator"))
    return Device;
  auto Calls = [&](StringRef Name) {
    return mentions(
        Allocator, [&](const NamedDecl *Each) { return nameOf(Each) == Name; });
  };
  if (Calls("cudaMallocHost") || Uses("pinned_allocator"))
    return Pinned;
  return Calls("cudaMalloc") ? Device : Unknown;
}

static std::optional<Container> classify(const NamedDecl *Template,
                                         ArrayRef<TemplateArgument> Arguments) {
  using enum Container::Memory;
  const StringRef Name = nameOf(Template);
  const QualType Element = typeAt(Arguments, 0);
  const QualType Allocator = typeAt(Arguments, 1);
  if (Element.isNull())
    return std::nullopt;
  if (llvm::is_contained({"device_vector", "host_vector", "vector_base"},
                         Name) &&
      isInThrust(Template)) {
    const Container::Memory Memory =
        memoryOf(Allocator, Name == "device_vector" ? Device
                            : Name == "host_vector" ? Host
                                                    : Unknown);
    const StringRef Shown = Name != "vector_base" ? Name
                            : Memory == Device    ? "device_vector"
                            : Memory == Host      ? "host_vector"
                                                  : "universal_vector";
    return Container{Memory, true, true, Element, ("thrust::" + Shown).str()};
  }
  static constexpr StringRef Standard[] = {"vector",
                                           "basic_string",
                                           "deque",
                                           "list",
                                           "forward_list",
                                           "map",
                                           "multimap",
                                           "set",
                                           "multiset",
                                           "unordered_map",
                                           "unordered_multimap",
                                           "unordered_multiset",
                                           "unordered_set",
                                           "valarray",
                                           "stack",
                                           "queue",
                                           "priority_queue"};
  if (!llvm::is_contained(Standard, Name) || !isInStd(Template))
    return std::nullopt;
  if (Name == "vector")
    return Container{memoryOf(Allocator, Host), !Element->isBooleanType(),
                     false, Element, "std::vector"};
  return Container{Host, false, false, Element,
                   Name == "basic_string" ? "std::string"
                                          : ("std::" + Name).str()};
}

std::optional<Container> containerOf(QualType Type) {
  if (Type.isNull())
    return std::nullopt;
  Type = Type.getNonReferenceType();
  const auto *Written = Type->getAsNonAliasTemplateSpecializationType();
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (!Record)
    return Written ? classify(Written->getTemplateName().getAsTemplateDecl(),
                              Written->template_arguments())
                   : std::nullopt;
  if (const auto *Instance = instanceOf(Type))
    if (auto Found =
            classify(Instance, Instance->getTemplateArgs().asArray())) {
      // Keep the user's own name for the element type.
      if (const QualType Spelled =
              Written ? typeAt(Written->template_arguments(), 0) : QualType();
          !Spelled.isNull() && ASTContext::hasSameType(Spelled, Found->Element))
        Found->Element = Spelled;
      return Found;
    }
  if (Record->hasDefinition() && !isInLibrary(Record))
    for (const CXXBaseSpecifier &Base : Record->bases())
      if (!Base.getType()->isDependentType())
        if (auto Found = containerOf(Base.getType()))
          return Found;
  return std::nullopt;
}

/// The type at the end of arrays, and optionally of pointers.
static QualType innermost(QualType Type, bool ThroughPointers) {
  for (;;) {
    if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
      Type = Array->getElementType();
    else if (const auto *Fixed = stdInstance(Type, "array"))
      Type = typeArgument(Fixed, 0);
    else if (ThroughPointers && Type->isPointerOrReferenceType())
      Type = Type->getPointeeType();
    else if (const auto *Fancy = thrustInstance(Type, "device_ptr");
             Fancy && ThroughPointers)
      Type = typeArgument(Fancy, 0);
    else
      return Type;
  }
}

std::optional<Container> containerBehind(QualType Type) {
  return Type.isNull() ? std::nullopt : containerOf(innermost(Type, true));
}

bool hasConversion(QualType Type) {
  const CXXRecordDecl *Record =
      Type.getNonReferenceType()->getAsCXXRecordDecl();
  return Record && Record->hasDefinition() && !isInLibrary(Record) &&
         !Record->getDefinition()->getVisibleConversionFunctions().empty();
}

static void collectMembers(QualType Type, bool ThroughPointers,
                           MemberPath &Path,
                           llvm::SmallPtrSetImpl<const Decl *> &Visited,
                           SmallVectorImpl<MemberPath> &Found) {
  const CXXRecordDecl *Record =
      innermost(Type, ThroughPointers)->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition() ||
      (isInLibrary(Record) && nameOf(Record) != "pair"))
    return;
  if (!Visited.insert(Record).second)
    return;
  for (const CXXBaseSpecifier &Base : Record->bases())
    collectMembers(Base.getType(), ThroughPointers, Path, Visited, Found);
  for (const FieldDecl *Field : Record->getDefinition()->fields()) {
    Path.push_back(Field);
    const QualType Held = innermost(Field->getType(), ThroughPointers);
    if (!Held->isReferenceType() && containerOf(Held))
      Found.push_back(Path);
    else
      collectMembers(Held, ThroughPointers, Path, Visited, Found);
    Path.pop_back();
  }
}

SmallVector<MemberPath> containerMembers(QualType Type, bool ThroughPointers) {
  SmallVector<MemberPath> Found;
  MemberPath Path;
  llvm::SmallPtrSet<const Decl *, 8> Visited;
  if (!Type.isNull())
    collectMembers(Type, ThroughPointers, Path, Visited, Found);
  return Found;
}

std::string spell(const MemberPath &Path) {
  return llvm::join(llvm::map_range(Path, nameOf), ".");
}

bool isOfCudaSystem(QualType Type) {
  auto IsCuda = [](const NamedDecl *Each) {
    return isInThrust(Each) && isInNamespace(Each, "cuda_cub");
  };
  // device_ptr names its system only in its base class.
  return isInThrust(Type.getNonReferenceType()->getAsCXXRecordDecl()) &&
         mentions(Type, [&](const NamedDecl *Each) {
           const auto *Record = dyn_cast<CXXRecordDecl>(Each);
           if (nameOf(Record) != "device_ptr" || !isInThrust(Record))
             return IsCuda(Each);
           const CXXRecordDecl *Pattern =
               cast<ClassTemplateSpecializationDecl>(Record)
                   ->getSpecializedTemplate()
                   ->getTemplatedDecl()
                   ->getDefinition();
           const auto *Base = Pattern && Pattern->getNumBases()
                                  ? Pattern->bases_begin()
                                        ->getType()
                                        ->getAs<TemplateSpecializationType>()
                                  : nullptr;
           return Base && Base->template_arguments().size() > 1 &&
                  mentions(Base->template_arguments()[1], IsCuda);
         });
}

bool isRandomState(QualType Type) {
  // The Mersenne twister is left out, since it serves a whole block.
  return llvm::is_contained(
      {"curandStateXORWOW", "curandStatePhilox4_32_10", "curandStateMRG32k3a",
       "curandStateSobol32", "curandStateSobol64",
       "curandStateScrambledSobol32", "curandStateScrambledSobol64"},
      nameOf(Type->getAsCXXRecordDecl()));
}

bool isStreamType(QualType Type) {
  Type = Type.getNonReferenceType();
  return nameOf(
             Type->getPointeeOrArrayElementType()->getPointeeCXXRecordDecl()) ==
             "CUstream_st" ||
         nameOf(Type->getPointeeCXXRecordDecl()) == "CUstream_st";
}

} // namespace clang::cudatidy
