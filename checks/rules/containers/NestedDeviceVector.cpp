#include "checks/core/Check.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"
#include "checks/rewrite/containers/ContainerFixes.h"
#include "llvm/ADT/MapVector.h"

namespace clang::cudatidy {
namespace {

/// The container that an object of this type is or holds.
std::optional<Container> heldContainer(QualType Type) {
  if (Type->isPointerType() || thrustInstance(Type, "device_ptr"))
    return std::nullopt;
  if (std::optional<Container> Inner = containerBehind(Type))
    return Inner;
  if (const SmallVector<MemberPath> Members = containerMembers(Type);
      !Members.empty())
    return containerBehind(Members.front().back()->getType());
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  if (!llvm::is_contained({"pair", "tuple"}, nameOf(Instance)) ||
      !Instance->getASTContext().getSourceManager().isInSystemHeader(
          Instance->getLocation()))
    return std::nullopt;
  for (const TemplateArgument &Argument : Instance->getTemplateArgs().asArray())
    for (const TemplateArgument &Item :
         Argument.getKind() == TemplateArgument::Pack
             ? Argument.getPackAsArray()
             : ArrayRef(Argument))
      if (Item.getKind() == TemplateArgument::Type)
        if (std::optional<Container> Inner = heldContainer(Item.getAsType()))
          return Inner;
  return std::nullopt;
}

/// A type that is only named, as in a type trait, does no harm.
bool isOnlyNamed(const Unit &TU, QualType Type) {
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  return Record && !Record->hasDefinition() &&
         llvm::none_of(TU.Code.declared<ValueDecl>(),
                       [&](const ValueDecl *Each) {
                         return ASTContext::hasSameUnqualifiedType(
                             Each->getType().getNonReferenceType(), Type);
                       });
}

/// The statements that use a nested vector, whose errors it causes.
std::vector<SourceRange> statementsUsing(Unit &TU, QualType Nested) {
  std::vector<SourceRange> Found;
  for (const ValueDecl *Each : TU.Code.declared<ValueDecl>()) {
    const auto *Function = dyn_cast<FunctionDecl>(Each);
    if (leadsInto(Function ? Function->getReturnType() : Each->getType(),
                  Nested))
      for (const RawToken *Token : allMentions(TU, Each))
        Found.push_back(statementAround(Token).range());
  }
  return Found;
}

class NestedDeviceVectorCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::MapVector<QualType, SmallVector<UserCode::WrittenType>> Nests;
    for (const UserCode::WrittenType &Written : TU.Code.writtenTypes()) {
      const QualType Type = Written.Loc.getType().getCanonicalType();
      const std::optional<Container> Outer = containerOf(Type);
      if (!Outer || !Outer->IsThrust || !Outer->reachableFromDevice() ||
          !heldContainer(Outer->Element) || isOnlyNamed(TU, Type))
        continue;
      Nests[Type].push_back(Written);
    }

    for (const auto &[Type, Spellings] : Nests) {
      const Container Outer = *containerOf(Type);
      const SharedClaim Share = share(keepRowsOnHost(TU, Type, Spellings));
      contribute(*Share);
      const std::vector<SourceRange> Uses = statementsUsing(TU, Type);
      for (const auto &[Loc, Owner] : Spellings) {
        Report &Found =
            report(Loc.getBeginLoc(),
                   formatv("each element of this {0} {1} a {2}, which works "
                           "only on the host, so the elements cannot be "
                           "created or used on the GPU",
                           Outer.Name,
                           containerOf(Outer.Element) ? "is" : "holds",
                           heldContainer(Outer.Element)->Name))
                .note(
                    Loc.getBeginLoc(),
                    "keep the rows in a std::vector, or all the values in one "
                    "flat device_vector with an offset for each row")
                .explains(Loc.getSourceRange())
                .fix(Share);
        noteInstantiation(Found, Owner);
        for (const SourceRange Use : Uses)
          Found.explains(Use);
      }
    }
  }

  static void noteInstantiation(Report &Found, const Decl *Owner) {
    const auto *Class =
        dyn_cast<ClassTemplateSpecializationDecl>(Owner->getDeclContext());
    const auto *Function = dyn_cast<FunctionDecl>(Owner);
    const SourceLocation Demanded = Class ? Class->getPointOfInstantiation()
                                    : Function
                                        ? Function->getPointOfInstantiation()
                                        : SourceLocation();
    if (Demanded.isValid())
      Found.note(Demanded, "the element type is chosen here");
  }
};

} // namespace

extern const Rule NestedDeviceVector{
    "thrust-nested-device-vector", Enabled::ByDefault, Fixes::Safe,
    "The elements of a device_vector are, or hold, containers.",
    make<NestedDeviceVectorCheck>};

} // namespace clang::cudatidy
