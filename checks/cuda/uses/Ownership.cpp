#include "checks/cuda/uses/Ownership.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

namespace {
struct Fate {
  /// The last call that frees it by name.
  const Expr *FreedBy = nullptr;
  /// It may be stored, returned, or freed under another name.
  bool MayBeKept = false;
  const Expr *LastUse = nullptr;
};

class OwnershipSearch {
public:
  OwnershipSearch(Unit &TU, bool IsInMain) : TU(TU), IsInMain(IsInMain) {}

  void follow(const Expr *Use);

  Fate Found;

private:
  bool isBorrowed(const Expr *Pointer);
  bool isBorrowedBy(const CallExpr *Site, const Expr *Argument);
  bool isBorrowedBy(const FunctionDecl *Callee, size_t Index);
  bool isBorrowedBy(const ValueDecl *Alias);

  Unit &TU;
  /// Nothing that keeps the pointer without freeing it outlives `main`.
  const bool IsInMain;
  bool IsOnDevice = false;
  llvm::DenseSet<const Decl *> Aliases;
  unsigned Depth = 0;
};
} // namespace

bool isOpenToOtherUnits(const ValueDecl *Holder, const Unit &TU) {
  if (llvm::all_of(Holder->redecls(), [&](const Decl *Each) {
        const auto *Variable = dyn_cast<VarDecl>(Each);
        return TU.Sources.isInMainFile(Each->getLocation()) &&
               !(Variable && Variable->hasExternalStorage());
      }))
    return false;
  const auto *Class = dyn_cast<CXXRecordDecl>(Holder->getDeclContext());
  if (!Class)
    return Holder->isExternallyVisible();
  return Holder->getAccess() != AS_private || Class->hasFriends() ||
         llvm::any_of(Class->methods(), [](const CXXMethodDecl *Method) {
           return Method->isUserProvided() && !Method->isDefined() &&
                  !Method->isConst() && !Method->isPureVirtual() &&
                  !patternOf(Method)->hasBody();
         });
}

/// The expression around a pointer that points into the same memory, or null.
static const Expr *carrierOf(const Expr *Pointer, const Unit &TU) {
  const auto *Outer = dyn_cast_or_null<Expr>(TU.Code.parent(Pointer));
  if (!Outer)
    return nullptr;
  if (isa<ArraySubscriptExpr, MemberExpr>(Outer)) {
    const auto *Next = dyn_cast_or_null<Expr>(TU.Code.writtenParent(Outer));
    return Next && addressedBy(Next) ? Next : nullptr;
  }
  const auto *Sum = dyn_cast<BinaryOperator>(Outer);
  const auto *Site = dyn_cast<CallExpr>(Outer);
  return Outer->getType()->isPointerType() &&
                 (isa<ParenExpr, CastExpr, ConditionalOperator,
                      MaterializeTemporaryExpr>(Outer) ||
                  (Sum && Sum->isAdditiveOp()) ||
                  (Site && llvm::is_contained<unsigned>(
                               {Builtin::BIforward, Builtin::BImove},
                               Site->getBuiltinCallee())))
             ? Outer
             : nullptr;
}

/// Whether it is a new descriptor, or a function that may free a pointer later.
static bool mayReceivePointer(const ParmVarDecl *Parameter) {
  const QualType Behind = Parameter->getType()->getPointeeType();
  return !Behind.isNull() &&
         (Behind->isFunctionType() ||
          (Behind->isPointerType() && !Behind.isConstQualified()));
}

bool OwnershipSearch::isBorrowedBy(const ValueDecl *Alias) {
  const auto *Local = dyn_cast_or_null<VarDecl>(Alias);
  if (!Local || !Local->hasLocalStorage() ||
      !Local->getType().getNonReferenceType()->isPointerType())
    return false;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  return !Aliases.insert(Local).second ||
         llvm::all_of(TU.Code.references(Local),
                      [&](const Expr *Use) { return isBorrowed(Use); });
}

bool OwnershipSearch::isBorrowedBy(const FunctionDecl *Callee, size_t Index) {
  // A C function that frees or adopts memory takes little else.
  if (!TU.isUsers(Callee->getFirstDecl()->getLocation()))
    return IsOnDevice || (Callee->isExternC() && Callee->getNumParams() > 2 &&
                          (IsInMain || llvm::none_of(Callee->parameters(),
                                                     mayReceivePointer)));
  const FunctionDecl *Body = Callee->getDefinition();
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  return Body && Index < Body->getNumParams() &&
         !(Method && Method->isVirtual()) &&
         isBorrowedBy(Body->getParamDecl(Index));
}

bool OwnershipSearch::isBorrowedBy(const CallExpr *Site, const Expr *Argument) {
  const llvm::SaveAndRestore Launched(
      IsOnDevice, IsOnDevice || isa<CUDAKernelCallExpr>(Site));
  if (IsOnDevice && IsInMain)
    return true;
  if (const std::optional<Call> Direct = callOf(Site)) {
    const ApiFunction *Row = TU.get<RuntimeApi>().find(Direct->Callee);
    if (Row && Row->Does == Effect::Free && Depth == 0)
      Found.FreedBy = Site;
    if (Row)
      return Row->Does == Effect::Free
                 ? Depth == 0
                 : Row->Does != Effect::Keep && Row->Does != Effect::CallBack;
    return isBorrowedBy(Direct->Callee,
                        llvm::find(Direct->Arguments, Argument) -
                            Direct->Arguments.begin());
  }
  // A call through a pointer may be to any function of that type.
  const QualType Type = Site->getCallee()->getType()->getPointeeType();
  const size_t Index =
      llvm::find(Site->arguments(), Argument) - Site->arg_begin();
  auto Targets = llvm::make_filter_range(
      TU.Code.declared<FunctionDecl>(), [&](const FunctionDecl *Each) {
        return !Type.isNull() && ASTContext::hasSameType(Each->getType(), Type);
      });
  return !Targets.empty() &&
         llvm::all_of(Targets, [&](const FunctionDecl *Each) {
           return isBorrowedBy(Each, Index);
         });
}

namespace {
/// The arguments through which allocations store their pointers.
struct AllocationResults {
  explicit AllocationResults(Unit &TU) {
    for (const ApiCall &Each : TU.get<RuntimeApi>().calls())
      if (Each[Role::Result])
        All.insert(withoutCasts(Each[Role::Result]));
  }

  llvm::DenseSet<const Expr *> All;
};
} // namespace

bool OwnershipSearch::isBorrowed(const Expr *Pointer) {
  while (const Expr *Outer = carrierOf(Pointer, TU))
    Pointer = Outer;
  if (const VarDecl *Alias = TU.Code.initialized(Pointer))
    return isBorrowedBy(Alias);
  const Stmt *Around = TU.Code.parent(Pointer);
  if (const auto *Site = dyn_cast_or_null<CallExpr>(Around))
    return isBorrowedBy(Site, Pointer);
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(Around)) {
    if (Binary->getOpcode() != BO_Assign)
      return true;
    const ValueDecl *Alias = variableOf(Binary->getLHS());
    if (Binary->getRHS() == Pointer)
      return Alias && !Alias->getType()->isReferenceType() &&
             isBorrowedBy(Alias);
    return Depth > 0 || Binary->getRHS()->isNullPointerConstant(
                            TU.AST, Expr::NPC_NeverValueDependent);
  }
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(Around))
    return Unary->getOpcode() != UO_AddrOf ||
           TU.get<AllocationResults>().All.contains(Unary);
  const auto *Cast = dyn_cast_or_null<CastExpr>(Around);
  return isa_and_nonnull<ArraySubscriptExpr, MemberExpr,
                         UnaryExprOrTypeTraitExpr>(Around) ||
         (Cast &&
          (Cast->getType()->isBooleanType() || Cast->getType()->isVoidType()));
}

void OwnershipSearch::follow(const Expr *Use) {
  Found.MayBeKept |= !isBorrowed(Use);
  Found.LastUse = Use;
}

static Fate fateOf(const Expr *Place, Unit &TU) {
  const ValueDecl *Named = variableOf(Place);
  const auto *Member = dyn_cast<MemberExpr>(Place);
  const auto *Local = dyn_cast_or_null<VarDecl>(
      Member && !Member->isArrow() ? variableOf(Member->getBase()) : Named);
  // What `main` makes is its own to free, wherever it keeps the pointer.
  const bool IsMainsOwn = Local && Local == Named &&
                          TU.Code.function(Place)->isMain() &&
                          !isOpenToOtherUnits(Local, TU);
  if (!Named || !Named->getType()->isPointerType() ||
      (Local ? (!IsMainsOwn &&
                (!Local->isLocalVarDecl() || !Local->hasLocalStorage())) ||
                   Local->getType()->isReferenceType() ||
                   Local->getType().isDestructedType()
             : !isa<FieldDecl>(Named) || isOpenToOtherUnits(Named, TU)))
    return {.MayBeKept = true};

  OwnershipSearch Search(TU, TU.Code.function(Place)->isMain());
  for (const Expr *Use : TU.Code.references(Local ? Local : Named)) {
    const Stmt *Around = TU.Code.writtenParent(Use);
    const auto *Part = dyn_cast_or_null<MemberExpr>(Around);
    if (!Local || Local == Named)
      Search.follow(Use);
    else if (Part && Part->getMemberDecl() == Named)
      Search.follow(Part);
    else if (isa_and_nonnull<CUDAKernelCallExpr>(Around))
      Search.Found.LastUse = Use;
    else if (!Part || !isa<FieldDecl>(Part->getMemberDecl()))
      Search.Found.MayBeKept = true;
  }
  return Search.Found;
}

std::vector<Forgotten> forgottenBuffers(Unit &TU) {
  // Clang may have dropped the statement that frees it.
  if (TU.AST.getDiagnostics().hasErrorOccurred())
    return {};
  struct Siblings {
    std::vector<Forgotten> Unfreed;
    SmallVector<const Expr *> Frees;
  };
  // What a function makes for its object lasts longer than its own buffers.
  llvm::MapVector<std::pair<const Decl *, unsigned>, Siblings> Groups;
  for (const ApiCall &Site : TU.get<RuntimeApi>().calls()) {
    const Expr *Place = Site.Api->Does == Effect::Allocate &&
                                Site.Api->isCuda() && Site[Role::Result]
                            ? addressedBy(Site[Role::Result])
                            : nullptr;
    const FunctionDecl *Function = TU.Code.function(Site.Node);
    if (!Place || !Function || !runsOnlyOnHost(Function))
      continue;
    Place = withoutCasts(Place);
    const Fate End = fateOf(Place, TU);
    Siblings &Group = Groups[{Function, isa<MemberExpr>(Place)}];
    if (End.FreedBy)
      Group.Frees.push_back(End.FreedBy);
    else if (!End.MayBeKept)
      Group.Unfreed.push_back({&Site, Place, End.LastUse});
  }
  std::vector<Forgotten> All;
  for (Siblings &Group : llvm::make_second_range(Groups))
    for (Forgotten &Each : Group.Unfreed)
      if (Group.Unfreed.size() <= Group.Frees.size()) {
        Each.SiblingFreedBy = Group.Frees.back();
        All.push_back(Each);
      }
  return All;
}

} // namespace clang::cudatidy
