#include "checks/cuda/uses/DeviceCode.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/types/ExecutionSpace.h"

namespace clang::cudatidy {

void CallTree::add(const FunctionDecl *Root) {
  SmallVector<const FunctionDecl *> Pending{Root};
  while (!Pending.empty()) {
    const FunctionDecl *Function = Pending.pop_back_val();
    if (!Function || !TU.isUsers(Function->getLocation()))
      continue;
    if (const FunctionDecl *Definition = Function->getDefinition())
      Function = Definition;
    if (!Visited.insert(Function).second || !patternOf(Function)->hasBody() ||
        !(runsOnlyOnDevice(Function) ||
          TU.get<Sides>().isParsedFor(Side::Device, Function)))
      continue;
    Written.insert(patternOf(Function));
    for (const Stmt *Node : TU.Code.statementsOf(Function))
      if (const std::optional<Call> Site = callOf(Node);
          Site && !runsOnlyOnHost(Site->Callee))
        Pending.push_back(Site->Callee);
  }
}

void CallTree::addCallOperators(QualType Functor) {
  const CXXRecordDecl *Record =
      Functor.getNonReferenceType()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition() || !TU.isUsers(Record->getLocation()))
    return;
  SmallVector<const FunctionDecl *> Operators;
  for (const NamedDecl *Each :
       Record->lookup(TU.AST.DeclarationNames.getCXXOperatorName(OO_Call)))
    if (const FunctionDecl *Operator = Each->getAsFunction())
      Operators.push_back(Operator);
  if (!llvm::all_of(Operators, runsOnlyOnHost))
    llvm::erase_if(Operators, runsOnlyOnHost);
  // Only Thrust's own bodies would instantiate them, so read the patterns.
  for (const FunctionDecl *Operator : Operators)
    add(patternOf(Operator));
  for (const CXXBaseSpecifier &Base : Record->bases())
    addCallOperators(Base.getType());
}

static bool hasMember(const CXXRecordDecl *Class, const FieldDecl *Member) {
  auto Declares = [&](const CXXRecordDecl *Each) {
    return llvm::any_of(Each->fields(), [&](const FieldDecl *Field) {
      return Field->getLocation() == Member->getLocation();
    });
  };
  return !Class->hasDefinition() || Declares(Class) ||
         !Class->forallBases(std::not_fn(Declares));
}

/// Whether a name that never reached the AST can mean Target, going by what
/// stands before it and by what the function declares.
static bool mayMean(Unit &TU, const RawToken *Name, const ValueDecl *Target,
                    const FunctionDecl *Function) {
  auto Local = [&](const RawToken &Token) -> const VarDecl * {
    for (const VarDecl *Each : TU.Code.declared<VarDecl>(Token.Text))
      if (Each->getDeclContext() == Function)
        return Each;
    return nullptr;
  };
  const auto *Member = dyn_cast<FieldDecl>(Target);
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (!Name->isQualified())
    return !Local(*Name) &&
           (Member ? Method && (Method->getParent()->isLambda() ||
                                hasMember(Method->getParent(), Member))
                   : !Method || Method->getParent()
                                    ->lookup(Target->getDeclName())
                                    .empty());
  if (!Member)
    return Name[-2].is(
        nameOf(dyn_cast<NamespaceDecl>(Target->getDeclContext())));
  const VarDecl *Object = Name[-2].isQualified() ? nullptr : Local(Name[-2]);
  const CXXRecordDecl *Class = Object ? Object->getType()
                                            .getNonReferenceType()
                                            ->getPointeeOrArrayElementType()
                                            ->getAsCXXRecordDecl()
                                      : nullptr;
  return !Class || hasMember(Class, Member);
}

SmallVector<const RawToken *>
CallTree::mentions(const ValueDecl *Target) const {
  SmallVector<const RawToken *> Found;
  for (const FunctionDecl *Function : Written) {
    const size_t Before = Found.size();
    int Conditionals = 0;
    for (const RawToken &Token : bodyTokens(TU, Function)) {
      if (Token.InDirective)
        Conditionals +=
            Token.isAnyOf({"if", "ifdef", "ifndef"}) - Token.is("endif");
      // Under an #if, what is missing from the AST may just be switched off.
      else if (names(TU, Token, Target) &&
               (!TU.Code.namedAt(Token.Loc).empty() ||
                (Conditionals == 0 && mayMean(TU, &Token, Target, Function))))
        Found.push_back(&Token);
    }
    if (Found.size() == Before)
      for (const Expr *Use : TU.Code.references(Target))
        if (const FunctionDecl *User = TU.Code.function(Use);
            User && patternOf(User) == Function)
          if (const RawToken *Macro = TU.Raw.at(Use->getExprLoc()))
            Found.push_back(Macro);
  }
  return Found;
}

SmallVector<MemberPath> CallTree::usedContainers(QualType Type,
                                                 bool ThroughPointers) const {
  SmallVector<MemberPath> Paths = containerMembers(Type, ThroughPointers);
  llvm::erase_if(Paths, [&](const MemberPath &Path) {
    return mentions(Path.back()).empty();
  });
  return Paths;
}

static bool involvesContainer(QualType Type) {
  const auto *Proxy = thrustInstance(Type, "device_reference");
  return containerBehind(Proxy ? typeArgument(Proxy, 0) : Type).has_value();
}

namespace {
struct ContainerNames {
  explicit ContainerNames(Unit &TU) {
    for (const ValueDecl *Each : TU.Code.declared<ValueDecl>())
      if (isa<VarDecl, FieldDecl>(Each) && involvesContainer(Each->getType()))
        All.insert(nameOf(Each));
  }

  llvm::StringSet<> All;
};
} // namespace

void CallTree::explainContainerErrors(Report &Entry) const {
  const llvm::StringSet<> &Names = TU.get<ContainerNames>().All;
  for (const FunctionDecl *Function : Written) {
    for (const RawToken &Token : bodyTokens(TU, Function))
      if (Token.isWord() && Names.contains(Token.Text))
        Entry.explains(statementAround(&Token).range());
    for (const Stmt *Node : TU.Code.statementsOf(Function))
      if (const auto *Use = dyn_cast<Expr>(Node);
          Use && Use->getBeginLoc().isMacroID() &&
          involvesContainer(Use->getType()))
        Entry.explains(
            TU.Sources.getExpansionRange(Use->getSourceRange()).getAsRange());
  }
}

DeviceCode::DeviceCode(Unit &TU) : Everything(TU) {
  for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All) {
    if (Site.side() != Side::Device ||
        !runsOnlyOnHost(TU.Code.function(Site.Node)))
      continue;
    for (const auto &[Index, Argument] : llvm::enumerate(Site.Arguments)) {
      const Expr *Value = Argument;
      if (Site.isIterator(Index)) {
        // make_transform_iterator(first, functor) runs its functor there too.
        const auto Maker = callOf(definingValue(Argument, TU));
        if (!Maker || !isInThrust(Maker->Callee) || Maker->Object ||
            !nameOf(Maker->Callee).starts_with("make_transform_"))
          continue;
        Value = Maker->Arguments.back();
      }
      if (Value->getType()->isRecordType()) {
        Functors.push_back({Value, Site.Node, Site.name()});
        Everything.addCallOperators(Value->getType());
      }
    }
  }
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>())
    if (runsOnlyOnDevice(Function))
      Everything.add(Function);
  for (const Handover &Each : Functors)
    ByClass[Each.Value->getType()->getAsCXXRecordDecl()].push_back(&Each);
}

} // namespace clang::cudatidy
