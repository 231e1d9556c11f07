#include "checks/core/Check.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/DeviceCode.h"
#include "checks/rewrite/containers/ElementBytes.h"
#include "checks/rewrite/containers/MacroCopy.h"
#include "checks/rewrite/containers/Shipment.h"

namespace clang::cudatidy {
namespace {

/// An argument that stands for a container object and not for its elements.
struct Misuse {
  Role Use;
  const Expr *Argument;
  /// The argument, past casts and variables that only hold it.
  const Expr *Value;
  /// The container, where the argument is one or is its address.
  const Expr *Object;
  Container Kind;
  /// Set where the container is a member of what the argument points to.
  const FieldDecl *Member = nullptr;
};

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
         (Bytes &&
          llvm::any_of(TU.Raw.in(definingValue(Bytes, TU)->getSourceRange()),
                       [&](const RawToken &Token) {
                         return names(TU, Token, Member) &&
                                (&Token)[2].is("size");
                       }));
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

/// The vector whose elements a pointer argument rightly points to.
const Expr *vectorBehind(const Expr *Pointer, Unit &TU) {
  Pointer = definingValue(Pointer, TU);
  if (containerOf(Pointer->getType()))
    return Pointer;
  if (const Expr *Addressed = addressedBy(Pointer))
    return vectorBehind(Addressed, TU);
  const std::optional<Call> Site = callOf(Pointer);
  if (!Site || (!isInThrust(Site->Callee) && !isInStd(Site->Callee)))
    return nullptr;
  if (Site->Callee->getOverloadedOperator() == OO_Subscript &&
      TU.text(Site->Arguments[0]->getSourceRange()) != "0")
    return nullptr;
  const Expr *Inner = Site->Object ? Site->Object : Site->argument(0);
  return Inner && Site->Callee->getOverloadedOperator() != OO_Plus
             ? vectorBehind(Inner, TU)
             : nullptr;
}

/// The first copy between a vector and the memory that Allocation makes.
std::pair<const ApiCall *, const Expr *>
firstCopyOf(Unit &TU, const ApiCall &Allocation) {
  const Expr *Address = Allocation[Role::Result]
                            ? addressedBy(Allocation[Role::Result])
                            : nullptr;
  const ValueDecl *Pointer = Address ? variableOf(Address) : nullptr;
  for (const ApiCall &Copy : TU.get<RuntimeApi>().calls()) {
    const Expr *To = Copy[Role::Destination];
    const Expr *From = Copy[Role::Source];
    if (!Pointer || !To || !From ||
        TU.Code.owner(Copy.Node) != TU.Code.owner(Allocation.Node))
      continue;
    if (variableOf(withoutCasts(To)) == Pointer)
      return {&Copy, vectorBehind(From, TU)};
    if (variableOf(withoutCasts(From)) == Pointer)
      return {&Copy, vectorBehind(To, TU)};
  }
  return {};
}

/// Whether the address of a container, which a variable holds until the call,
/// can become that of its elements.
bool canRetarget(Unit &TU, const Misuse &Found) {
  const auto *Holder =
      dyn_cast_or_null<VarDecl>(variableOf(withoutCasts(Found.Argument)));
  const ValueDecl *Vector = variableOf(Found.Object);
  return Holder && Vector && Holder->isLocalVarDecl() &&
         withoutCasts(Holder->getInit()) == Found.Value &&
         TU.Code.references(Holder).size() == 1 &&
         !mayResize({TU.Raw.at(Holder->getLocation()),
                     TU.Raw.at(Found.Argument->getBeginLoc())},
                    nameOf(Vector));
}

/// Whether a call's size shows that `Pointer` is meant as one vector.
bool isSizedThrough(Unit &TU, const ApiCall &Site, const Expr *Pointer) {
  const StringRef Name = nameOf(variableOf(Pointer));
  const Expr *Bytes = Site[Role::Bytes];
  return Bytes && !Name.empty() &&
         llvm::any_of(TU.Raw.in(definingValue(Bytes, TU)->getSourceRange()),
                      [&](const RawToken &Token) {
                        return Token.is(Name) && (&Token)[1].is("->") &&
                               (&Token)[2].is("size");
                      });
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
    Entry.fix(fixFor(TU, Site, Misuses, SizeOf));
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

  static Claim fixFor(Unit &TU, const ApiCall &Site, ArrayRef<Misuse> Misuses,
                      const UnaryExprOrTypeTraitExpr *SizeOf) {
    Editor Edits(TU, "use the elements and their size in bytes");
    for (const Misuse &Each : Misuses) {
      const Expr *Addressed = addressedBy(Each.Value);
      const auto Shipped = Shipment::of(TU, Addressed ? Addressed : Each.Value);
      if (!Shipped)
        continue;
      if (Shipped->isLaunched())
        return Edits
            .decline(Each.Argument->getBeginLoc(),
                     "this changes with the kernel's parameter; see "
                     "cuda-container-in-device-code")
            .finish();
      Shipped->shipElements(Edits);
      return Edits.finish();
    }

    const Expr *Sized = nullptr;
    for (const Misuse &Each : Misuses) {
      const SourceLocation Loc = Each.Argument->getBeginLoc();
      const bool IsOneArray =
          Each.Kind.IsVector
              ? !containerOf(Each.Kind.Element)
              : Each.Kind.Name == "std::string" && Each.Use == Role::Source;
      if (!IsOneArray || Each.Use == Role::Result || Each.Member ||
          (!Each.Object && !isSizedThrough(TU, Site, Each.Value)))
        return Edits
            .decline(Loc, "there is no one array of elements to use "
                          "here")
            .finish();
      const std::optional<bool> OnDevice =
          Site.Api->Does == ApiFunction::Effect::Set
              ? true
              : kindSaysDevice(Site, Each.Use, TU.AST);
      if (OnDevice && *OnDevice != Each.Kind.onDevice() &&
          Each.Kind.Elements != Container::Memory::Managed)
        Edits.decline(Loc, "the call expects these elements on the other side");
      if (!Each.Object) {
        Edits.replace(Each.Value->getSourceRange(),
                      rawPointerTo(Edits.operand(Each.Value), Each.Kind, "->"));
        continue;
      }
      if (Each.Value != withoutCasts(Each.Argument) && !canRetarget(TU, Each))
        Edits.decline(Each.Value->getBeginLoc(),
                      "the address is taken earlier");
      Sized = Each.Object;
      declineIfEmpty(Edits, Sized, Site.Node);
      if (isSpelledInMacro(TU, Each.Value))
        useElementsInMacro(Edits, Each.Value);
      else
        Edits.replace(Each.Value->getSourceRange(),
                      rawPointerTo(Edits.operand(Sized), Each.Kind));
    }
    if (!SizeOf)
      return Edits.finish();

    if (isSpelledInMacro(TU, SizeOf)) {
      useElementsInMacro(Edits, SizeOf);
      return Edits.finish();
    }
    // Several calls may share a size that is held in a variable.
    if (Misuses.empty())
      Edits.groupAt(SizeOf);
    const auto [Copy, Copied] = firstCopyOf(TU, Site);
    const Expr *LastUse = Copy ? Copy->Node : Site.Node;
    if (!Sized)
      Sized = Copied;
    if (!SizeOf->isArgumentType())
      Sized = asWritten(SizeOf->getArgumentExpr());
    for (const Role Use : {Role::Source, Role::Destination})
      if (!Sized && Site[Use])
        Sized = vectorBehind(Site[Use], TU);
    const auto Kind = Sized ? containerOf(Sized->getType()) : std::nullopt;
    if (!Kind || !Kind->IsVector || containerOf(Kind->Element))
      return Edits
          .decline(SizeOf->getBeginLoc(),
                   "it is not clear whose elements are meant")
          .finish();
    declineIfEmpty(Edits, Sized, Site.Node);
    countElementBytes(Edits, SizeOf, Sized, LastUse);
    return Edits.finish();
  }
};

} // namespace

extern const Rule MemcpyContainer{
    "cuda-memcpy-container", Enabled::ByDefault, Fixes::Safe,
    "A container object is allocated, copied or set in place of its elements.",
    make<MemcpyContainerCheck>};

} // namespace clang::cudatidy
