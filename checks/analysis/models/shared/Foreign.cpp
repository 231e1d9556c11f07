#include "checks/analysis/models/shared/Foreign.h"
#include "checks/cuda/calls/Intrinsics.h"
#include "checks/cuda/types/Types.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy {

const Expr *wholeObject(const Expr *Argument) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(Argument->IgnoreParens());
  return Cast && Cast->isGLValue() ? wholeObject(Cast->getSubExpr()) : Argument;
}

static bool isConstBehind(QualType Type) {
  return Type->isPointerOrReferenceType() &&
         Type->getPointeeType().isConstQualified();
}

/// Whether it formats its arguments, and so at most reads them.
static bool isLikePrintf(const FunctionDecl *Callee) {
  unsigned Format = 0;
  bool TakesList = false;
  if (const auto *Declared = Callee->getAttr<FormatAttr>())
    return Declared->getType()->isStr("printf") ||
           Declared->getType()->isStr("__printf__");
  // The device's printf is declared apart from the C library's.
  if (nameOf(Callee) == "printf")
    return true;
  return Callee->getBuiltinID() &&
         Callee->getASTContext().BuiltinInfo.isPrintfLike(
             Callee->getBuiltinID(), Format, TakesList);
}

/// Whether a standard function reads the characters that it is given.
static bool readsText(const Call &Site, QualType Type) {
  if (!Type->isPointerType() || !Type->getPointeeType()->isCharType())
    return false;
  if (!isLikePrintf(Site.Callee))
    return isInStd(Site.Callee) &&
           (nameOf(Site.Callee) == "write" ||
                    isa<CXXConstructorDecl>(Site.Callee)
                ? nameOf(dyn_cast<CXXRecordDecl>(Site.Callee->getDeclContext()))
                      .starts_with("basic_")
                : Site.Callee->getOverloadedOperator() == OO_LessLess);
  return llvm::any_of(Site.Arguments, [](const Expr *Each) {
    const auto *Format = dyn_cast<StringLiteral>(withoutCasts(Each));
    return Format && Format->isOrdinary() &&
           !Format->getString().contains("%p");
  });
}

static bool isCxxFunction(const Call &Site) {
  return !Site.Callee->isExternC() && !Site.Callee->getBuiltinID();
}

/// An object that is made from an argument may keep it, and use it later.
static bool mayKeepArguments(const Call &Site) {
  return isCxxFunction(Site) &&
         (Site.Object || Site.Node->getType()->isRecordType()) &&
         Site.Callee->getOverloadedOperator() != OO_LessLess &&
         Site.Callee->getOverloadedOperator() != OO_GreaterGreater;
}

/// Whether a function may release, or hold on to, what a parameter points to.
static bool mayTakeOver(const Call &Site, QualType Parameter,
                        const Memory &Target) {
  // A C++ function that releases memory has no result.
  if (isCxxFunction(Site))
    return Site.Node->getType()->isVoidType() &&
           !pointeeOf(Parameter).isNull() &&
           (!isInStd(Site.Callee) || Parameter->isVoidPointerType());
  if (isLikePrintf(Site.Callee) || !Parameter->isPointerType())
    return false;
  // An allocation of structs is data, where a local struct may describe memory.
  if (!Parameter->isVoidPointerType())
    return Parameter->getPointeeType()->isRecordType() &&
           Target.Is != Memory::Kind::Allocation &&
           !isPlainCFunction(Site.Callee);
  // With a stream and more besides, it queues work on the memory.
  return Site.Arguments.size() <= 2 ||
         llvm::none_of(Site.Callee->parameters(), [](const ParmVarDecl *Each) {
           return isStreamType(Each->getType());
         });
}

static void passOnDevice(Machine &Mem, const Call &Site, const Expr *Argument,
                         const Value &Given, QualType Parameter) {
  const bool IsAtomic = intrinsicOf(Site, Mem.TU) == Intrinsic::Atomic;
  Mem.noteAccess(
      Argument, Given, Access::By::Host, std::nullopt,
      isConstBehind(Parameter) ||
          (IsAtomic && !nameOf(Site.Callee).starts_with("atomicExch")),
      IsAtomic);
  if (!isConstBehind(Parameter))
    Mem.Heap.forget(Given, std::nullopt);
}

static bool isOwnClass(QualType Type, const Unit &TU) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && TU.isUsers(Class->getLocation());
}

static void pass(Machine &Mem, const Call &Site, size_t Index,
                 const Value &Given) {
  const ASTContext &AST = Mem.TU.AST;
  const Expr *Argument = Site.Arguments[Index];
  const QualType Taken = Index < Site.Callee->getNumParams()
                             ? Site.Callee->getParamDecl(Index)->getType()
                             : Argument->getType();
  const QualType Type = wholeObject(Argument)->getType();
  if (!Given.Target)
    return;
  if (!Mem.Device && Given.Target->Where == Space::Device &&
      readsText(Site, Type)) {
    Mem.noteAccess(Argument, Given, Access::By::Host, std::nullopt, true, false,
                   Site.Node);
  } else if (Taken->isReferenceType() && Type->isArithmeticType() &&
             isConstBehind(Taken)) {
    Mem.noteAccess(Argument, Given, Access::By::Host, sizeOf(Type, AST), true,
                   false);
  } else if (isProxy(Type)) {
    Mem.noteAccess(
        Argument, Argument->isGLValue() ? Mem.Heap.read(Given) : Given,
        Access::By::Transfer, sizeOf(pointeeOf(Type), AST), true, false);
  } else if (Mem.Device && Type->isPointerType() &&
             !isLikePrintf(Site.Callee)) {
    passOnDevice(Mem, Site, Argument, Given, Taken);
  } else if (mayKeepArguments(Site)) {
    const bool MayChange = !isConstBehind(Taken) && !Argument->isXValue();
    Mem.giveAway(Given, MayChange && Given.Target->Is == Memory::Kind::Object
                            ? Exposure::Lost
                            : Exposure::Shared);
    if (MayChange)
      Mem.Heap.forget(Given, std::nullopt);
  } else if (Given.Target->Is == Memory::Kind::Stream) {
    // A stream stays the one that it is, but a context may get another.
    Given.Target->HasEscaped = true;
    Mem.Heap.forget(Given, std::nullopt);
  } else if (isOwnClass(Type, Mem.TU) ||
             mayTakeOver(Site, Taken, *Given.Target)) {
    Mem.giveAway(Given);
    if (!isConstBehind(Taken))
      Mem.Heap.forget(Given, std::nullopt);
  } else if (!isConstBehind(Taken) && !isLikePrintf(Site.Callee)) {
    Mem.overwrite(Given, Given.Names ? sizeOf(Given.Names->getType(), AST)
                                     : std::nullopt);
  }
}

Value callForeign(Machine &Mem, const Call &Site, ArrayRef<Value> Arguments) {
  bool MayCallBack = Site.Callee->getOverloadedOperator() == OO_Call ||
                     (isInStd(Site.Callee) && nameOf(Site.Callee) == "join");
  for (const auto &[Index, Argument] : llvm::enumerate(Site.Arguments)) {
    const QualType Type = wholeObject(Argument)->getType();
    MayCallBack |= isOwnClass(Type, Mem.TU) || Type->isFunctionPointerType() ||
                   Type->isFunctionType();
    pass(Mem, Site, Index, Arguments[Index]);
  }
  if (MayCallBack)
    Mem.Heap.forgetShared();
  // Any other library may be one of CUDA's, and wait for the device.
  if (MayCallBack ||
      !(isInStd(Site.Callee) || Site.Callee->getBuiltinID() ||
        isa<CXXConstructExpr>(Site.Node) || isPlainCFunction(Site.Callee)))
    Mem.Heap.Now.Running.waitForAll();
  return Mem.resultOf(Site.Node, Arguments);
}

} // namespace clang::cudatidy
