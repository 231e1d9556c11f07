#include "checks/core/Check.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/Algorithms.h"
#include "checks/cuda/Types.h"
#include "checks/rewrite/Editor.h"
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

/// One nested vector type, and all that the unit does with it.
class Nest {
public:
  Nest(Unit &TU, QualType Type)
      : TU(TU), Type(Type), Outer(*containerOf(Type)),
        Edits(TU, "keep the rows in a host container") {}

  SmallVector<UserCode::WrittenType> Spellings;

  void explainErrors(Report &Entry) const {
    for (const ValueDecl *Each : TU.Code.declared<ValueDecl>()) {
      const auto *Function = dyn_cast<FunctionDecl>(Each);
      if (involves(Function ? Function->getReturnType() : Each->getType()))
        for (const RawToken *Token : allMentions(TU, Each))
          Entry.explains(statementAround(Token).range());
    }
  }

  Claim fix() {
    // Only a host_vector can be assigned from another host_vector.
    const bool NeedsThrust =
        llvm::any_of(TU.Code.declared<VarDecl>(), [](const VarDecl *Each) {
          const auto Kind = containerOf(Each->getType());
          return Kind && Kind->IsThrust && !Kind->reachableFromDevice() &&
                 containerOf(Kind->Element);
        });
    for (const auto &[Loc, Owner] : Spellings)
      rewriteSpelling(Loc, Owner, NeedsThrust);
    for (const VarDecl *Variable : TU.Code.declared<VarDecl>()) {
      rewriteProxyVariable(Variable);
      if (!NeedsThrust)
        rewriteConversion(Variable);
    }
    for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>())
      if (Function->isExternallyVisible() && !Function->isTemplated() &&
          !isa<CXXMethodDecl>(Function) &&
          (involves(Function->getReturnType()) ||
           llvm::any_of(Function->parameters(), [&](const ParmVarDecl *Each) {
             return involves(Each->getType());
           })))
        Edits.Share.Visible = std::max(Edits.Share.Visible, Reach::Linkage);
    rewriteCalls();
    declineUnseenSpellings();
    const auto Inner = containerOf(Outer.Element);
    if (!Inner || !Inner->reachableFromDevice())
      Edits.guess();
    if (Inner && !Inner->IsVector)
      Edits.decline(Spellings.front().Loc.getBeginLoc(),
                    "a " + Inner->Name + " has no form that the GPU can hold");
    Edits.Share.Key = "nested " + TU.spell(Type);
    return Edits.finish();
  }

private:
  /// Whether a type is the nested vector, or an iterator or proxy of it.
  bool involves(QualType Other) const {
    Other = Other.getNonReferenceType();
    if (Other->isPointerType() || Other->isArrayType())
      return involves(QualType(Other->getPointeeOrArrayElementType(), 0));
    if (const auto *Iterator = thrustInstance(Other, "normal_iterator"))
      return involves(typeArgument(Iterator, 0));
    for (const StringRef Name : {"device_ptr", "device_reference"})
      if (const auto *Fancy = thrustInstance(Other, Name))
        return ASTContext::hasSameUnqualifiedType(typeArgument(Fancy, 0),
                                                  Outer.Element);
    return ASTContext::hasSameUnqualifiedType(Other, Type);
  }

  /// Whether a variable of the row's own type is made from a row, which then
  /// has to keep that type.
  bool readsRowsOnHost() const {
    llvm::StringSet<> Nested;
    for (const ValueDecl *Each : TU.Code.declared<ValueDecl>())
      if (involves(Each->getType()))
        Nested.insert(nameOf(Each));
    return llvm::any_of(TU.Code.declared<VarDecl>(), [&](const VarDecl *Each) {
      return !isa<ParmVarDecl>(Each) &&
             ASTContext::hasSameUnqualifiedType(
                 Each->getType().getNonReferenceType(), Outer.Element) &&
             llvm::any_of(statementAround(TU.Raw.at(Each->getLocation())),
                          [&](const RawToken &Token) {
                            return Nested.contains(Token.Text);
                          });
    });
  }

  void rewriteSpelling(TemplateSpecializationTypeLoc Loc, const Decl *Owner,
                       bool NeedsThrust) {
    const SourceLocation Begin = Loc.getBeginLoc();
    if (Loc.getNumArgs() != 1)
      Edits.decline(Begin, "the allocator would have to change too");
    // `device_vector<T>` in a template may be right for its other instances.
    const TypeSourceInfo *Argument =
        Loc.getNumArgs() ? Loc.getArgLoc(0).getTypeSourceInfo() : nullptr;
    if (!Argument || isa<SubstTemplateTypeParmType>(Argument->getType()) ||
        (Loc.getTypePtr()->isTypeAlias() &&
         !ASTContext::hasSameType(Argument->getType(), Outer.Element)))
      Edits.decline(Begin, "a template decides the element type");
    if (!TU.Sources.isInMainFile(Begin))
      Edits.Share.Visible = Reach::Header;
    Edits
        .replace({Loc.getQualifierLoc() ? Loc.getQualifierLoc().getBeginLoc()
                                        : Loc.getTemplateNameLoc(),
                  Loc.getTemplateNameLoc()},
                 NeedsThrust ? "thrust::host_vector" : "std::vector")
        .include(Begin, NeedsThrust ? "thrust/host_vector.h" : "vector");
    const auto Inner = containerOf(Outer.Element);
    if (Inner && Inner->IsVector && !Inner->reachableFromDevice() && Argument &&
        !readsRowsOnHost())
      Edits.replace(Loc.getArgLoc(0).getSourceRange(),
                    "thrust::device_vector<" +
                        Edits.type(Inner->Element, Begin) + ">");
  }

  /// `auto row = rows[i]` was a proxy, and must not become a copy.
  void rewriteProxyVariable(const VarDecl *Variable) {
    const QualType Own = Variable->getType();
    const bool IsProxy = thrustInstance(Own, "device_reference") != nullptr;
    if (!involves(Own) || (!IsProxy && !thrustInstance(Own, "device_ptr")))
      return;
    const RawToken *Name = TU.Raw.at(Variable->getLocation());
    if (!Own->getContainedAutoType())
      Edits.decline(Name->Loc, quote(Variable) + " spells out a device type");
    else if (IsProxy && !Own->isReferenceType())
      Edits.insertBefore(Variable->getLocation(), "&");
  }

  /// Unlike Thrust's vectors, a std::vector is not made from one whose rows
  /// have another type.
  void rewriteConversion(const VarDecl *Variable) {
    if (!Variable->hasInit() ||
        !ASTContext::hasSameUnqualifiedType(Variable->getType(), Type))
      return;
    const Expr *Value = asWritten(Variable->getInit());
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Value);
        Made && Made->getNumArgs() == 1)
      Value = asWritten(Made->getArg(0));
    const auto Given = containerOf(Value->getType());
    const auto Row = Given ? containerOf(Given->Element) : std::nullopt;
    if (!Row || Row->onDevice() || involves(Value->getType()) ||
        !variableOf(Value))
      return;
    Edits.replace({Variable->getLocation(), Variable->getEndLoc()},
                  formatv("{0}({1}.begin(), {1}.end())", nameOf(Variable),
                          Edits.operand(Value)));
  }

  void rewriteCalls() {
    for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All)
      for (const auto &[Index, Argument] : llvm::enumerate(Site.Arguments))
        if (Site.isIterator(Index) && !Site.IsStd &&
            involves(Argument->getType()))
          Edits.decline(Argument->getBeginLoc(),
                        Site.name() +
                            " works on whole rows on the device here");
    for (const Call &Site : TU.get<Calls>().All) {
      const StringRef Name = nameOf(Site.Callee);
      const Expr *Object =
          Name == "raw_pointer_cast" ? Site.argument(0) : Site.Object;
      if (!Object || !involves(asWritten(Object)->getType()) ||
          (Name != "get" && Name != "raw_pointer_cast"))
        continue;
      // A kernel that takes rows is rewritten next. One that takes structs may
      // never touch their containers, and would just get a host address.
      if (!containerOf(Outer.Element))
        Edits.decline(Site.Node->getBeginLoc(),
                      "this needs the elements on the device");
      else if (const auto *Member = dyn_cast<MemberExpr>(Site.Name))
        Edits.replace({Member->getOperatorLoc(), Site.Node->getEndLoc()}, "");
    }
  }

  void declineUnseenSpellings() {
    for (const auto &[Loc, Owner] : Spellings) {
      const TokenSpan Written =
          TU.Raw.in({Loc.getTemplateNameLoc(), Loc.getRAngleLoc()});
      if (!Written)
        continue;
      for (const RawToken &Token :
           TU.Raw.inFile(TU.Sources.getFileID(Written.First->Loc)))
        if (Token.is(Written.First->Text) &&
            std::equal(
                Written.begin(), Written.end() - 1, &Token,
                [](auto &Left, auto &Right) { return Left.is(Right.Text); }) &&
            (&Token)[Written.Last - Written.First].Text.starts_with(">") &&
            llvm::none_of(TU.Code.writtenTypes(), [&](const auto &Each) {
              return TU.Sources.getSpellingLoc(Each.Loc.getTemplateNameLoc()) ==
                     Token.Loc;
            }))
          Edits.decline(Token.Loc,
                        "the type is also named in code that is not compiled");
    }
  }

  Unit &TU;
  QualType Type;
  Container Outer;
  Editor Edits;
};

class NestedDeviceVectorCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::MapVector<QualType, std::unique_ptr<Nest>> Nests;
    for (const UserCode::WrittenType &Written : TU.Code.writtenTypes()) {
      const QualType Type = Written.Loc.getType().getCanonicalType();
      const std::optional<Container> Outer = containerOf(Type);
      if (!Outer || !Outer->IsThrust || !Outer->reachableFromDevice() ||
          !heldContainer(Outer->Element) || isOnlyNamed(TU, Type))
        continue;
      std::unique_ptr<Nest> &Entry = Nests[Type];
      if (!Entry)
        Entry = std::make_unique<Nest>(TU, Type);
      Entry->Spellings.push_back(Written);
    }

    for (auto &[Type, Entry] : Nests) {
      const Container Outer = *containerOf(Type);
      const Claim Share = Entry->fix();
      contribute(Share);
      for (const auto &[Loc, Owner] : Entry->Spellings) {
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
        Entry->explainErrors(Found);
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
