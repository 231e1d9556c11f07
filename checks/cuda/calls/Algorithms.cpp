#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

static bool isIteratorType(QualType Type) {
  Type = Type.getNonReferenceType();
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (!Record)
    return Type->isArrayType() || Type->isObjectPointerType() ||
           Type->isDependentType();
  if (!Record->hasDefinition())
    return false;
  auto Dereferences = [](const CXXRecordDecl *Class) {
    return !Class
                ->lookup(
                    Class->getASTContext().DeclarationNames.getCXXOperatorName(
                        OO_Star))
                .empty();
  };
  return Dereferences(Record) ||
         !Record->forallBases(std::not_fn(Dereferences));
}

static bool isPolicyType(QualType Type) {
  const CXXRecordDecl *Record =
      Type.getNonReferenceType()->getAsCXXRecordDecl();
  auto IsRoot = [](const CXXRecordDecl *Class) {
    return nameOf(Class) == "execution_policy_base" && isInThrust(Class);
  };
  return Record && Record->hasDefinition() &&
         (IsRoot(Record) || !Record->forallBases(std::not_fn(IsRoot)));
}

static Side sideOfPolicy(QualType Type) {
  const CXXRecordDecl *Record =
      Type.getNonReferenceType()->getAsCXXRecordDecl();
  if (isOfCudaSystem(Type))
    return Side::Device;
  if (const auto *Base = thrustInstance(Type, "execution_policy_base"))
    return sideOfPolicy(typeArgument(Base, 0));
  // A policy that has an allocator names its system as a template.
  if (const auto *Pooled = thrustInstance(Type, "execute_with_allocator"))
    if (const TemplateArgument &System = Pooled->getTemplateArgs()[1];
        System.getKind() == TemplateArgument::Template &&
        nameOf(System.getAsTemplate().getAsTemplateDecl())
            .starts_with("execute_on_stream"))
      return Side::Device;
  // The user's own policy may override an algorithm with anything.
  const bool IsPlain = isInThrust(Record) &&
                       llvm::is_contained({"par_t", "seq_t"}, nameOf(Record));
  return IsPlain ? Side::Host : Side::Unknown;
}

Side sideOfIterator(QualType Type) {
  Type = Type.getNonReferenceType();
  if (isOfCudaSystem(Type))
    return Side::Device;
  if (const auto *Wrapped = thrustInstance(Type, "normal_iterator"))
    return sideOfIterator(typeArgument(Wrapped, 0));
  for (const StringRef Adaptor :
       {"transform_iterator", "reverse_iterator", "permutation_iterator"})
    if (const auto *Wrapped = thrustInstance(Type, Adaptor))
      return sideOfIterator(
          typeArgument(Wrapped, Adaptor == "transform_iterator" ? 1 : 0));
  if (const auto *Wrapped = stdInstance(Type, "reverse_iterator"))
    return sideOfIterator(typeArgument(Wrapped, 0));
  return Type->isPointerType() || Type->isArrayType() ||
                 isInStd(Type->getAsCXXRecordDecl())
             ? Side::Host
             : Side::Unknown;
}

/// Whether an iterator computes its values, and so suits any system.
static bool fitsAnySystem(QualType Type) {
  if (const auto *Adaptor = thrustInstance(Type, "transform_iterator"))
    return fitsAnySystem(typeArgument(Adaptor, 1));
  if (const auto *Counting = thrustInstance(Type, "counting_iterator"))
    return nameOf(typeArgument(Counting, 1)->getAsCXXRecordDecl()) ==
           "use_default";
  if (const auto *Constant = thrustInstance(Type, "constant_iterator"))
    return nameOf(typeArgument(Constant, 2)->getAsCXXRecordDecl()) ==
           "use_default";
  return false;
}

/// Thrust's device may also be OpenMP or TBB, which run on the host.
static bool deviceSystemIsCuda(const FunctionDecl *Algorithm) {
  return llvm::any_of(
      Algorithm->getDeclContext()->lookup(
          &Algorithm->getASTContext().Idents.get("device_system_tag")),
      [](const NamedDecl *Each) {
        const auto *Alias = dyn_cast<TypedefNameDecl>(Each);
        return Alias && isOfCudaSystem(Alias->getUnderlyingType());
      });
}

bool AlgorithmCall::isIterator(size_t Index) const {
  return !llvm::is_contained({Operand::Count, Operand::Init, Operand::Other},
                             operand(Index));
}

Side AlgorithmCall::side() const {
  if (KnownSide)
    return *KnownSide;
  if (IsStd)
    return Side::Host;
  if (Policy)
    return sideOfPolicy(asWritten(Policy)->getType());
  bool AllHost = true;
  bool AllFitAny = true;
  for (const auto &[Index, Argument] : llvm::enumerate(Arguments)) {
    if (!isIterator(Index))
      continue;
    const Side Place = sideOfIterator(Argument->getType());
    if (Place == Side::Device)
      return Side::Device;
    AllHost &= Place == Side::Host;
    AllFitAny &= fitsAnySystem(Argument->getType());
  }
  if (AllFitAny && deviceSystemIsCuda(Callee))
    return Side::Device;
  return AllHost ? Side::Host : Side::Unknown;
}

bool AlgorithmCall::returnsEarly() const {
  const CXXRecordDecl *Class =
      Policy ? asWritten(Policy)->getType()->getAsCXXRecordDecl() : nullptr;
  return isInThrust(Class) &&
         llvm::is_contained({"par_nosync_t", "execute_on_stream_nosync"},
                            nameOf(Class));
}

std::string AlgorithmCall::name() const {
  return ((IsStd ? "std::" : "thrust::") + Row->Name).str();
}

std::optional<AlgorithmCall> algorithmCallOf(const Call &Site) {
  const Algorithm *Row = algorithmNamed(nameOf(Site.Callee));
  if (!Row || Site.Arguments.empty() || isa<CXXMethodDecl>(Site.Callee) ||
      !(isInThrust(Site.Callee) || isInStd(Site.Callee)))
    return std::nullopt;

  AlgorithmCall Read{Site, Row, isInStd(Site.Callee)};
  if (isPolicyType(Read.Arguments.front()->getType())) {
    Read.Policy = Read.Arguments.front();
    Read.Arguments.erase(Read.Arguments.begin());
  }
  for (const ArrayRef<Operand> Form : Row->Forms) {
    Read.Form = Form;
    if (llvm::all_of(llvm::seq(Form.size()), [&](size_t Index) {
          return !Read.isIterator(Index) ||
                 (Index < Read.Arguments.size() &&
                  isIteratorType(Read.Arguments[Index]->getType()));
        }))
      return Read;
  }
  return std::nullopt;
}

AlgorithmCalls::AlgorithmCalls(Unit &TU) {
  for (const Call &Site : TU.get<Calls>().All)
    if (std::optional<AlgorithmCall> Read = algorithmCallOf(Site))
      All.push_back(std::move(*Read));
}

std::optional<const Expr *> streamOfPolicy(const Expr *Policy, const Unit &TU) {
  const Expr *Made = definingValue(Policy, TU);
  if (const std::optional<Call> On = callOf(Made);
      On && isInThrust(On->Callee) && nameOf(On->Callee) == "on")
    return On->argument(0);
  if (isInThrust(variableOf(withoutCasts(Policy))) ||
      isInThrust(variableOf(Made)))
    return nullptr;
  return std::nullopt;
}

} // namespace clang::cudatidy
