#include "checks/core/Check.h"
#include "checks/cuda/uses/DeviceCode.h"
#include "checks/cuda/values/ByteSize.h"
#include "checks/rewrite/containers/CopiedElements.h"

namespace clang::cudatidy {
namespace {

/// Whether a wrapper asks for a container, so that the fault lies inside it.
bool expectsContainer(const ApiCall &Site, Role Use) {
  const FunctionDecl *Callee = patternOf(Site.Callee);
  const auto Index = static_cast<unsigned>(Site.Api->position(Use));
  return Index < Callee->getNumParams() &&
         containerBehind(Callee->getParamDecl(Index)->getType());
}

/// Whether a copy of a struct is meant to carry the elements of Member. If not,
/// it does no harm.
bool needsElements(Unit &TU, const ApiCall &Copy, const FieldDecl *Member) {
  const Expr *Bytes = Copy[Role::Bytes];
  return !TU.get<DeviceCode>().Everything.mentions(Member).empty() ||
         (Bytes && ByteSize(Bytes, TU).asksSizeOf(Member));
}

std::optional<Misuse> misuseOf(Unit &TU, const ApiCall &Site, Role Use) {
  const Expr *Argument = Site[Use];
  if (!Argument || expectsContainer(Site, Use))
    return std::nullopt;
  if (const auto *Offset = dyn_cast<BinaryOperator>(withoutCasts(Argument));
      Offset && Offset->isAdditiveOp() &&
      isa<ExplicitCastExpr>(asWritten(Offset->getLHS())))
    Argument = Offset->getLHS();
  const Expr *Value = withoutCasts(Argument);
  if (!containerOf(Value->getType()) &&
      !containerOf(Value->getType()->getPointeeType()))
    Value = computedValue(Argument, TU);
  if (hasConversion(Value->getType()))
    return std::nullopt;
  if (const auto Kind = containerOf(Value->getType()))
    return Misuse{Use, Argument, Value, Value, *Kind};

  const QualType Type = Value->getType();
  QualType Target = TU.AST.getBaseElementType(
      Type->isPointerType() ? Type->getPointeeType() : Type);
  if (!Type->isPointerType() && !Type->isArrayType())
    return std::nullopt;
  if (const auto Kind = containerOf(Target))
    return Misuse{Use, Argument, Value, addressedBy(Value), *Kind};
  if (Use == Role::Result) {
    const auto Kind = containerOf(Target->getPointeeType());
    return Kind ? std::optional(Misuse{Use, Argument, Value, nullptr, *Kind})
                : std::nullopt;
  }

  for (const MemberPath &Path : containerMembers(Target))
    if (Site.Api->Does == ApiFunction::Effect::Copy &&
        needsElements(TU, Site, Path.back()))
      return Misuse{Use,
                    Argument,
                    Value,
                    nullptr,
                    *containerBehind(Path.back()->getType()),
                    Path.back()};
  return std::nullopt;
}

/// Whether a constant condition, such as a type trait, keeps Node from running.
bool isRuledOut(const Unit &TU, const Stmt *Node) {
  for (; const Stmt *Parent = TU.Code.parent(Node); Node = Parent) {
    const auto *If = dyn_cast<IfStmt>(Parent);
    bool Holds = false;
    if (If && If->getCond() && !If->getCond()->isValueDependent() &&
        If->getCond()->EvaluateAsBooleanCondition(Holds, TU.AST) &&
        Node == (Holds ? If->getElse() : If->getThen()))
      return true;
  }
  return false;
}

class MemcpyContainerCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const ApiCall &Site : TU.get<RuntimeApi>().calls())
      if (Site.Api->isCuda() && !isRuledOut(TU, Site.Node))
        inspectCall(TU, Site);
  }

  /// Host code may keep real containers in managed or pinned memory.
  static bool mayConstructInPlace(Unit &TU, const ApiCall &Site) {
    const FunctionDecl *Function = TU.Code.function(Site.Node);
    return Site.Api->Does == ApiFunction::Effect::Allocate &&
           Site.Api->Allocator != Family::Device && Function &&
           (Function->isTemplateInstantiation() ||
            llvm::any_of(TU.Code.statementsOf(Function),
                         llvm::IsaPred<CXXNewExpr>));
  }

  void inspectCall(Unit &TU, const ApiCall &Site) {
    if (mayConstructInPlace(TU, Site))
      return;
    SmallVector<Misuse, 2> Misuses;
    for (const Role Use : {Role::Result, Role::Destination, Role::Source})
      if (auto Found = misuseOf(TU, Site, Use))
        Misuses.push_back(std::move(*Found));
    const Expr *Bytes =
        Site[Role::Bytes] ? Site[Role::Bytes] : Site[Role::Width];
    const auto *SizeOf = Bytes ? containerSizeIn(Bytes, TU) : nullptr;
    if (Misuses.empty() && !SizeOf)
      return;

    Report &Entry = Misuses.empty() ? reportSize(TU, Site, Bytes, SizeOf)
                                    : reportObject(TU, Site, Misuses);
    if (SizeOf && !Misuses.empty())
      Entry.note(SizeOf->getBeginLoc(),
                 "this is the size of the object, not of its elements");
    Entry.fix(useElements(TU, Site, Misuses, SizeOf));
    if (Site.isRejected())
      Entry.explains(Site.Node->getSourceRange());
  }

  Report &reportSize(Unit &TU, const ApiCall &Site, const Expr *Bytes,
                     const UnaryExprOrTypeTraitExpr *SizeOf) {
    const Container Kind =
        *containerOf(TU.AST.getBaseElementType(SizeOf->getTypeOfArgument()));
    Report &Entry = report(
        Bytes, formatv("{0} is the size of a {1} object, not of its elements, "
                       "so {2} gets the wrong number of bytes",
                       TU.quote(SizeOf), Kind.Name, Site.Api->Name));
    if (!TU.locate(TU.written(Bytes->getSourceRange()))
             .contains(TU.locate(SizeOf->getBeginLoc())))
      Entry.note(SizeOf->getBeginLoc(), "the size is computed here");
    return Entry;
  }

  Report &reportObject(Unit &TU, const ApiCall &Site,
                       ArrayRef<Misuse> Misuses) {
    const auto *const Named = llvm::find_if(
        Misuses, [](const Misuse &Each) { return Each.Object != nullptr; });
    const Misuse &Worst = Named == Misuses.end() ? Misuses.front() : *Named;
    const std::string Subject =
        TU.quote(Worst.Object ? Worst.Object : Worst.Value);
    if (Worst.Member)
      return report(Worst.Argument,
                    formatv("{0} copies the {1} {2} without its elements",
                            Site.Api->Name, Worst.Kind.Name,
                            quote(Worst.Member)))
          .note(Worst.Member->getLocation(),
                "the copy still points to the original's memory");
    if (Worst.Use == Role::Result && !Worst.Object)
      return report(Worst.Argument,
                    formatv("{0} makes room for a {1} object, which holds no "
                            "elements and cannot be used on the GPU",
                            Site.Api->Name, Worst.Kind.Name));
    return report(Worst.Argument,
                  formatv("{0} {1} the {2} object {3} {4}, not its elements",
                          Site.Api->Name,
                          Worst.Use == Role::Source ? "reads" : "overwrites",
                          Worst.Kind.Name, Worst.Object ? "named" : "at",
                          Subject));
  }
};

} // namespace

extern const Rule MemcpyContainer{
    "cuda-memcpy-container", Enabled::ByDefault, Fixes::Safe,
    "A container object is allocated, copied or set in place of its elements.",
    make<MemcpyContainerCheck>};

} // namespace clang::cudatidy
