#include "checks/core/UserCode.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

std::vector<Decl *> userDeclarations(ASTContext &Context) {
  std::vector<Decl *> Scope = Context.getTraversalScope();
  if (Scope.size() == 1 && isa<TranslationUnitDecl>(Scope.front()))
    llvm::copy_if(Context.getTranslationUnitDecl()->noload_decls(),
                  std::back_inserter(Scope),
                  [](const Decl *Each) { return !Each->isFromASTFile(); });
  llvm::erase_if(Scope, [&](const Decl *Each) {
    return Each->getLocation().isInvalid() ||
           Context.getSourceManager().isInSystemHeader(Each->getLocation());
  });
  return Scope;
}

class UserCode::Builder : public ConstDynamicRecursiveASTVisitor {
public:
  Builder(UserCode &Index, const SourceManager &Sources)
      : Index(Index), Sources(Sources) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(const Decl *Node) override {
    if (!Node || !isUsers(Node) || !Seen.insert(Node).second)
      return true;
    const auto *Function = dyn_cast<FunctionDecl>(Node);
    if (Function && Function->isTemplateInstantiation() &&
        Function->doesThisDeclarationHaveABody())
      ++Index.Instances[Function->getLocation()];
    const bool KeepsOwner = !Function && isa_and_nonnull<FunctionDecl>(Owner);
    const llvm::SaveAndRestore Scope(Owner, KeepsOwner ? Owner : Node);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }

  bool TraverseLambdaExpr(const LambdaExpr *Lambda) override {
    for (const auto &[Capture, Init] :
         llvm::zip(Lambda->captures(), Lambda->capture_inits())) {
      if (Lambda->isInitCapture(&Capture))
        TraverseDecl(Capture.getCapturedVar());
      else if (Capture.isExplicit())
        TraverseStmt(Init);
    }
    if (const FunctionTemplateDecl *Generic =
            Lambda->getDependentCallOperator())
      return TraverseDecl(Generic);
    return TraverseDecl(Lambda->getCallOperator());
  }

  bool dataTraverseStmtPre(const Stmt *Node) override {
    // Instances share the nodes that do not depend on template arguments.
    if (!Owner->isTemplated()) {
      Index.Statements.push_back(Node);
      Index.Places[Node] = {Path.empty() ? nullptr : Path.back(), Owner};
    }
    Index.Bodies[Owner].push_back(Node);
    Path.push_back(Node);
    return true;
  }

  bool dataTraverseStmtPost(const Stmt *) override {
    Path.pop_back();
    return true;
  }

  bool VisitNamedDecl(const NamedDecl *Node) override {
    Index.Declarations.push_back(Node);
    Index.Namesakes[nameOf(Node)].push_back(Node);
    Index.Files.insert(
        Sources.getFileID(Sources.getExpansionLoc(Node->getLocation())));
    addName(Node->getLocation(), Node);
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Node) override {
    return addReference(Node, Node->getLocation(), Node->getDecl());
  }

  bool VisitMemberExpr(const MemberExpr *Node) override {
    return addReference(Node, Node->getMemberLoc(), Node->getMemberDecl());
  }

  bool VisitOverloadExpr(const OverloadExpr *Node) override {
    if (!Owner->isTemplated())
      for (const NamedDecl *Candidate : Node->decls())
        if (const FunctionDecl *Function =
                Candidate->getUnderlyingDecl()->getAsFunction())
          addReference(Node, Node->getNameLoc(), Function);
    return true;
  }

  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Loc) override {
    Index.Types.push_back({Loc, Owner});
    return true;
  }

private:
  bool isUsers(const Decl *Node) const {
    if (Sources.isInSystemHeader(Node->getLocation()))
      return false;
    const auto *Function = dyn_cast<FunctionDecl>(Node);
    if (!Function || !Function->isTemplateInstantiation())
      return true;
    const SourceLocation Demanded = Function->getPointOfInstantiation();
    return Demanded.isInvalid() || !Sources.isInSystemHeader(Demanded);
  }

  void addName(SourceLocation Loc, const NamedDecl *Target) {
    if (Loc.isValid())
      Index.Names[Sources.getSpellingLoc(Loc)].push_back(Target);
  }

  bool addReference(const Expr *Node, SourceLocation Loc,
                    const NamedDecl *Target) {
    addName(Loc, Target);
    auto &Known = Index.References[Target->getCanonicalDecl()];
    if (Known.empty() || Known.back() != Node)
      Known.push_back(Node);
    return true;
  }

  UserCode &Index;
  const SourceManager &Sources;
  const Decl *Owner = nullptr;
  SmallVector<const Stmt *> Path;
  llvm::DenseSet<const Decl *> Seen;
};

UserCode::UserCode(ASTContext &Context) {
  Builder Walk(*this, Context.getSourceManager());
  Files.insert(Context.getSourceManager().getMainFileID());
  for (const Decl *Root : userDeclarations(Context))
    Walk.TraverseDecl(Root);
  for (const auto &[Target, Uses] : References)
    if (isa<VarDecl>(Target) &&
        !llvm::all_of(Uses, [&](const Expr *Use) { return onlyReads(Use); }))
      Changed.insert(Target);
}

bool UserCode::onlyReads(const Expr *Use) const {
  const Stmt *Parent = parent(Use);
  while (isa_and_nonnull<ParenExpr>(Parent))
    Parent = parent(Parent);
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Parent);
  return isa_and_nonnull<RecoveryExpr, UnaryExprOrTypeTraitExpr>(Parent) ||
         (Cast && (Cast->getCastKind() == CK_LValueToRValue ||
                   Cast->getType().isConstQualified()));
}

template <typename Map, typename Key>
static ArrayRef<typename Map::mapped_type::value_type> listed(const Map &Lists,
                                                              Key Wanted) {
  const auto Found = Lists.find(Wanted);
  if (Found == Lists.end())
    return {};
  return Found->second;
}

ArrayRef<const Stmt *>
UserCode::statementsOf(const FunctionDecl *Function) const {
  return listed(Bodies, Function);
}

ArrayRef<const Expr *> UserCode::references(const Decl *Target) const {
  return listed(References, Target->getCanonicalDecl());
}

ArrayRef<const NamedDecl *> UserCode::namedAt(SourceLocation Loc) const {
  return listed(Names, Loc);
}

ArrayRef<const NamedDecl *> UserCode::withName(StringRef Name) const {
  return listed(Namesakes, Name);
}

unsigned UserCode::countInstances(const FunctionDecl *Instance) const {
  return Instances.lookup(Instance->getLocation());
}

const Stmt *UserCode::parent(const Stmt *Child) const {
  return Places.lookup(Child).Parent;
}

const Decl *UserCode::owner(const Stmt *Child) const {
  return Places.lookup(Child).Owner;
}

const Stmt *UserCode::writtenParent(const Stmt *Child) const {
  const auto *Value = dyn_cast<Expr>(Child);
  const Stmt *Parent = parent(Child);
  while (Value && isa_and_nonnull<Expr>(Parent) &&
         (asWritten(cast<Expr>(Parent)) == asWritten(Value) ||
          (isa<MemberExpr>(Parent) &&
           cast<MemberExpr>(Parent)->getMemberLoc().isInvalid())))
    Parent = parent(Parent);
  return Parent;
}

const VarDecl *UserCode::initialized(const Expr *Value) const {
  if (const auto *Group = dyn_cast_or_null<DeclStmt>(writtenParent(Value)))
    for (const Decl *Each : Group->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each);
          Variable && Variable->hasInit() &&
          asWritten(Variable->getInit()) == asWritten(Value))
        return Variable;
  return nullptr;
}

StringRef nameOf(const NamedDecl *Declaration) {
  return Declaration && Declaration->getIdentifier() ? Declaration->getName()
                                                     : StringRef();
}

static void collectNodes(const Stmt *Node, SmallVector<const Stmt *> &Into) {
  if (!Node)
    return;
  Into.push_back(Node);
  for (const Stmt *Child : Node->children())
    collectNodes(Child, Into);
}

SmallVector<const Stmt *> nodesIn(const Stmt *Node) {
  SmallVector<const Stmt *> Found;
  collectNodes(Node, Found);
  return Found;
}

const Expr *asWritten(const Expr *Value) {
  for (const Expr *Before = nullptr; Value != Before;) {
    Before = Value;
    Value = Value->IgnoreImplicit()->IgnoreParens();
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Value)) {
      if (!isa<CXXTemporaryObjectExpr>(Made) && Made->getNumArgs() >= 1 &&
          Made->getParenOrBraceRange().isInvalid() &&
          !isa<CXXDefaultArgExpr>(Made->getArg(0)))
        Value = Made->getArg(0);
    } else if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Value)) {
      if (isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()) &&
          Call->getEndLoc() == Call->getImplicitObjectArgument()->getEndLoc())
        Value = Call->getImplicitObjectArgument();
    }
  }
  return Value;
}

const Expr *withoutCasts(const Expr *Value) {
  Value = asWritten(Value);
  while (const auto *Cast = dyn_cast<ExplicitCastExpr>(Value))
    Value = asWritten(Cast->getSubExpr());
  return Value;
}

const ValueDecl *variableOf(const Expr *Value) {
  Value = asWritten(Value);
  if (const auto *Name = dyn_cast<DeclRefExpr>(Value))
    return dyn_cast<VarDecl>(Name->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(Value))
    return dyn_cast<FieldDecl>(Member->getMemberDecl());
  return nullptr;
}

const FunctionDecl *patternOf(const FunctionDecl *Function) {
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  if (Pattern)
    Function = Pattern;
  const FunctionDecl *Definition = Function->getDefinition();
  return Definition ? Definition : Function;
}

} // namespace clang::cudatidy
