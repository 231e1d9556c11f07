#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {
namespace {

/// Whether a template argument, past the first ones that name the elements, is
/// the user's. Such an allocator may well cope with the runtime being gone.
bool hasOwnAllocator(const CXXRecordDecl *Record, unsigned Skipped,
                     const Unit &TU) {
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Record);
  if (!Instance)
    return false;
  return llvm::any_of(
      llvm::drop_begin(Instance->getTemplateArgs().asArray(),
                       std::min(Skipped, Instance->getTemplateArgs().size())),
      [&](const TemplateArgument &Each) {
        if (Each.getKind() == TemplateArgument::Declaration)
          return TU.isUsers(Each.getAsDecl()->getLocation());
        const CXXRecordDecl *Part = Each.getKind() == TemplateArgument::Type
                                        ? Each.getAsType()->getAsCXXRecordDecl()
                                        : nullptr;
        return Part &&
               (TU.isUsers(Part->getLocation()) ||
                hasOwnAllocator(Part, nameOf(Part).ends_with("allocator"), TU));
      });
}

/// Looks for the device vector that the destructor of a static object frees.
class Search {
public:
  explicit Search(Unit &TU) : TU(TU) {}

  std::optional<Container> in(const ValueDecl *Holder) {
    std::optional<Container> Found = in(Holder->getType());
    if (!Found || isReleased(Holder))
      return std::nullopt;
    if (!Member && isa<FieldDecl>(Holder))
      Member = Holder;
    return Found;
  }

  /// The innermost member that holds what was found.
  const ValueDecl *Member = nullptr;

private:
  std::optional<Container> in(QualType Type) {
    const CXXRecordDecl *Record =
        Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!Record || !Visited.insert(Record).second)
      return std::nullopt;
    if (const auto Kind = containerOf(TU.AST.getBaseElementType(Type));
        Kind && Kind->IsThrust && Kind->reachableFromDevice())
      return hasOwnAllocator(Record, 1, TU) ? std::nullopt : Kind;
    if (!TU.isUsers(Record->getLocation()))
      return inLibraryClass(Record);
    if (!Record->hasDefinition() || Record->isUnion())
      return std::nullopt;
    for (const CXXBaseSpecifier &Base : Record->bases())
      if (auto Found = in(Base.getType()))
        return Found;
    for (const FieldDecl *Field : Record->getDefinition()->fields())
      if (auto Found = in(Field))
        return Found;
    return std::nullopt;
  }

  std::optional<Container> inLibraryClass(const CXXRecordDecl *Record) {
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record);
    const bool Owns =
        containerOf(TU.AST.getCanonicalTagType(Record)) ||
        (isInStd(Record) && llvm::is_contained({"array", "optional", "pair",
                                                "shared_ptr", "unique_ptr"},
                                               nameOf(Record)));
    for (const unsigned Index : {0U, 1U})
      if (const QualType Held = typeArgument(Instance, Index);
          Owns && !Held.isNull())
        if (auto Found = in(Held))
          return Found;
    return std::nullopt;
  }

  /// Whether some code gives the memory back, as it may do before main ends.
  bool isReleased(const ValueDecl *Holder) const {
    const auto Kind = containerOf(Holder->getType());
    const bool KeepsCapacity = Kind && Kind->reachableFromDevice();
    return llvm::any_of(TU.Code.references(Holder), [&](const Expr *Use) {
      const RawToken *At = TU.Raw.at(Use->getEndLoc());
      if (!At)
        return false;
      const TokenSpan Statement = statementAround(At);
      const bool AssignsEmpty =
          At[1].is("=") &&
          (At[2].is("nullptr") || (At[2].is("{") && !KeepsCapacity) ||
           Statement.Last->is("nullopt") ||
           (Statement.Last[-1].is("(") && Statement.Last[-2].is(">") &&
            Kind.has_value()));
      return AssignsEmpty || At[2].is("shrink_to_fit") ||
             (At[2].isAnyOf({"reset", "release"}) && At[4].is(")")) ||
             (At[2].is("clear") && !KeepsCapacity) ||
             llvm::any_of(Statement, [](const RawToken &Token) {
               return Token.isAnyOf({"swap", "move"});
             });
    });
  }

  Unit &TU;
  llvm::SmallPtrSet<const Decl *, 8> Visited;
};

class StaticDeviceVectorCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const VarDecl *Variable : TU.Code.declared<VarDecl>()) {
      if (Variable->getStorageDuration() != SD_Static ||
          Variable->isTemplated() || Variable->isInvalidDecl() ||
          Variable->isThisDeclarationADefinition() != VarDecl::Definition ||
          isDeviceVariable(Variable) || Variable->isNoDestroy(TU.AST))
        continue;
      Search Held(TU);
      const std::optional<Container> Vector = Held.in(Variable);
      if (!Vector)
        continue;
      Report &Found = report(
          Variable->getLocation(),
          formatv("{0} is destroyed after main returns, when the CUDA runtime "
                  "may be gone, so freeing {1} {2} can abort the program",
                  quote(Variable),
                  containerOf(Variable->getType()) &&
                          containerOf(Variable->getType())->IsThrust
                      ? "this"
                      : "its",
                  Vector->Name));
      if (Held.Member)
        Found.note(Held.Member->getLocation(),
                   quote(Held.Member) + " holds the device memory");
      Found.note(Variable->getLocation(),
                 "make it a local of main, or release it before main returns");
    }
  }
};

} // namespace

extern const Rule StaticDeviceVector{
    "thrust-static-device-vector",
    Enabled::ByDefault,
    Fixes::None,
    "A device_vector with static storage outlives the CUDA runtime.",
    make<StaticDeviceVectorCheck>,
    Needs::AllHeaders};

} // namespace clang::cudatidy
