#include "checks/analysis/memory/facts/Facts.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/uses/DeviceCode.h"
#include "checks/cuda/uses/SharedObjects.h"
#include "checks/rewrite/Editor.h"
#include "llvm/ADT/MapVector.h"

namespace clang::cudatidy {
namespace {

/// What a lambda does with `this`.
class ObjectUses {
public:
  ObjectUses(const LambdaExpr *Lambda, Unit &TU) : TU(TU) {
    collect(Lambda->getCallOperator(), true);
  }

  /// The data members that the lambda itself names.
  SmallVector<const MemberExpr *> Direct;
  /// Those too that its member functions use.
  SmallVector<const MemberExpr *> All;
  /// It calls a member function, or passes the object on.
  bool NeedsWhole = false;
  /// It does what a const copy of the object would not allow.
  const Expr *Change = nullptr;

private:
  void collect(const FunctionDecl *Function, bool IsOwn);
  bool isOnlyRead(const Expr *Place) const;

  Unit &TU;
  llvm::SmallPtrSet<const FunctionDecl *, 4> Seen;
};

bool ObjectUses::isOnlyRead(const Expr *Place) const {
  for (;;) {
    const auto *Parent = dyn_cast_or_null<Expr>(TU.Code.parent(Place));
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Parent);
    if (Place->getType().isConstant(TU.AST) || !Parent ||
        (Cast && Cast->getCastKind() == CK_LValueToRValue))
      return true;
    if (!isa<ParenExpr, ImplicitCastExpr, MemberExpr, ArraySubscriptExpr,
             ConditionalOperator>(Parent))
      return false;
    Place = Parent;
  }
}

void ObjectUses::collect(const FunctionDecl *Function, bool IsOwn) {
  if (!Function || !Seen.insert(Function).second)
    return;
  for (const Stmt *Node : TU.Code.statementsOf(Function)) {
    if (const auto *Inner = dyn_cast<LambdaExpr>(Node))
      collect(Inner->getCallOperator(), IsOwn);
    const auto *Member = dyn_cast<MemberExpr>(Node);
    if (const auto *This = dyn_cast<CXXThisExpr>(Node))
      NeedsWhole |= !This->isImplicit() &&
                    !isa_and_nonnull<MemberExpr>(TU.Code.writtenParent(This));
    if (!Member || !isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
      continue;
    if (isa<FieldDecl>(Member->getMemberDecl())) {
      All.push_back(Member);
      if (IsOwn)
        Direct.push_back(Member);
      if (IsOwn && !isOnlyRead(Member))
        Change = Member;
    } else if (const auto *Method =
                   dyn_cast<CXXMethodDecl>(Member->getMemberDecl())) {
      NeedsWhole = true;
      if (!Method->isConst())
        Change = Member;
      collect(Method->getDefinition(), false);
    }
  }
}

bool goesToDevice(const LambdaExpr *Lambda, Unit &TU) {
  auto IsLambda = [&](const Expr *Value) {
    return Value->getType()->getAsCXXRecordDecl() == Lambda->getLambdaClass();
  };
  return runsOnlyOnDevice(Lambda->getCallOperator()) ||
         llvm::any_of(TU.get<Calls>().Launches,
                      [&](const Launch &Start) {
                        return llvm::any_of(Start.Arguments, IsLambda);
                      }) ||
         !TU.get<DeviceCode>().handoversOf(Lambda->getLambdaClass()).empty();
}

void copyMembers(Editor &Edits, const LambdaExpr *Lambda,
                 const LambdaCapture &This, const ObjectUses &Uses) {
  Unit &TU = Edits.TU;
  llvm::MapVector<const ValueDecl *, std::string> Copies;
  Pieces Lines;
  for (const MemberExpr *Use : Uses.Direct) {
    const ValueDecl *Member = Use->getMemberDecl();
    const StringRef Name = nameOf(Member);
    if (!Copies.contains(Member)) {
      Copies[Member] =
          Edits.freshName(Name, Name.trim('_') == Name ? "copy" : "",
                          TU.Code.owner(Lambda), Lambda->getBeginLoc());
      Lines.push_back({"", formatv("const auto {0} = {1};", Copies[Member],
                                   Edits.text(Use))});
    }
    Edits.replace(Use->getSourceRange(), Copies[Member]);
  }
  Edits.surround(Lambda, Lines, {});
  if (!This.isExplicit())
    return;
  if (Lambda->getCaptureDefault() == LCD_None)
    Edits.replace(This.getLocation(),
                  llvm::join(llvm::make_second_range(Copies), ", "));
  else
    Edits.replace({TU.Raw.at(This.getLocation())[-1].Loc, This.getLocation()},
                  "");
}

Claim fixFor(Unit &TU, const LambdaExpr *Lambda, const LambdaCapture &This,
             const CXXRecordDecl *Class, const ObjectUses &Uses) {
  const bool ByMember =
      !Uses.NeedsWhole && llvm::all_of(Uses.Direct, [&](const MemberExpr *Use) {
        return !Use->getType()->isArrayType() &&
               Use->getType().isTriviallyCopyableType(TU.AST);
      });
  Editor Edits(TU, ByMember ? "capture copies of the members"
                            : "capture a copy of the object");
  if (Uses.Change)
    Edits.decline(Uses.Change->getExprLoc(),
                  "this may change the object, and a copy would lose that");
  else if (Lambda->getCaptureDefault() == LCD_ByRef)
    Edits.decline(Lambda->getCaptureDefaultLoc(),
                  "what is captured by reference stays on the host too");
  else if (ByMember)
    copyMembers(Edits, Lambda, This, Uses);
  else if (!Class->isTriviallyCopyable() || !TU.AST.getLangOpts().CPlusPlus17)
    Edits.decline(Class->getLocation(),
                  quote(Class) + " cannot simply be copied to the GPU");
  else if (This.isExplicit())
    Edits.insertBefore(This.getLocation(), "*");
  else
    Edits.insertAfter(Lambda->getCaptureDefaultLoc(), ", *this");
  // A lambda that is kept would no longer see later changes to the object.
  if (!callOf(TU.Code.writtenParent(Lambda)) &&
      !cast<CXXMethodDecl>(TU.Code.function(Lambda))->isConst())
    Edits.guess();
  return Edits.finish();
}

class HostThisCaptureCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const LambdaExpr *Lambda : TU.Code.all<LambdaExpr>())
      for (const LambdaCapture &Capture : Lambda->captures())
        if (Capture.getCaptureKind() == LCK_This)
          inspectCapture(TU, Lambda, Capture);
  }

  void inspectCapture(Unit &TU, const LambdaExpr *Lambda,
                      const LambdaCapture &This) {
    const auto *Method =
        dyn_cast_or_null<CXXMethodDecl>(TU.Code.function(Lambda));
    if (!Method || !runsOnlyOnHost(Method) || !goesToDevice(Lambda, TU))
      return;
    const CXXRecordDecl *Class = Method->getParent();
    while (Class && Class->isLambda()) {
      const auto *Outer = dyn_cast<CXXMethodDecl>(Class->getDeclContext());
      Class = Outer ? Outer->getParent() : nullptr;
    }
    const ObjectUses Uses(Lambda, TU);
    const CallTree Own(TU, Lambda->getCallOperator());
    // The use of a container is a mistake of its own, with its own fix.
    if (!Class || Uses.All.empty() || mayBeShared(Class, TU) ||
        TU.get<MemoryFacts>().DeviceReadsHostMemory ||
        llvm::any_of(Uses.All, [&](const MemberExpr *Use) {
          return containerBehind(Use->getType()) ||
                 !Own.usedContainers(Use->getType(), false).empty();
        }))
      return;
    const MemberExpr *First = Uses.All.front();
    report(Lambda, formatv("this lambda runs on the GPU, but reaches {0} "
                           "through 'this', which points to host memory",
                           quote(First->getMemberDecl())))
        .note(First->getExprLoc(),
              "using a member captures the pointer 'this', and not a copy of "
              "the member")
        .fix(fixFor(TU, Lambda, This, Class, Uses));
  }
};

} // namespace

extern const Rule HostThisCapture{
    "cuda-host-this-capture",
    Enabled::ByDefault,
    Fixes::Safe,
    "A lambda that runs on the GPU uses members of an object on the host.",
    make<HostThisCaptureCheck>,
    Needs::AllHeaders};

} // namespace clang::cudatidy
