// Lowers the making of structs, arrays and closures.

#include "checks/analysis/kernel/lowering/Builder.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy::kernel {

void initialise(Builder &Build, const Value &Address, QualType Type,
                const Expr *Init) {
  if (Type->isVoidType())
    evaluate(Build, Init);
  else if (Type->isReferenceType())
    Build.store(Address, Type, evaluate(Build, Init), nullptr);
  else if (Type->isRecordType() || Type->isArrayType())
    construct(Build, Address, Init);
  else
    Build.store(Address, Type, valueOf(Build, Init), nullptr);
}

static void initialiseFields(Builder &Build, const Value &Address,
                             const CXXRecordDecl *Class, auto Inits) {
  for (const auto &[Field, Init] : llvm::zip(Class->fields(), Inits))
    if (const std::optional<int64_t> Offset = offsetOf(Field); Offset && Init)
      initialise(Build, Address.plus(*Offset), Field->getType(), Init);
}

static void constructList(Builder &Build, const Value &Address,
                          const InitListExpr *List) {
  constexpr unsigned MostElements = 32;
  const QualType Type = List->getType();
  if (List->isTransparent())
    return construct(Build, Address, List->getInit(0));
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Class && !Class->isUnion() && Class->getNumBases() == 0)
    return initialiseFields(Build, Address, Class, List->inits());
  Build.Now.Held.fill(Address, Build.bytesOf(Type), Class ? Build.unclear() : 0,
                      Build.Kernel);
  if (Class || List->getNumInits() > MostElements)
    return;
  for (const auto &[Index, Init] : llvm::enumerate(List->inits()))
    initialise(Build, Address.plus(Index * Build.bytesOf(Init->getType())),
               Init->getType(), Init);
}

void construct(Builder &Build, const Value &Address, const Expr *Init) {
  const llvm::SaveAndRestore Deeper(Build.Nesting, Build.Nesting + 1);
  if (!Build.proceed())
    return;
  Init = Init->IgnoreParens();
  const QualType Type = Init->getType();
  if (Init->containsErrors()) {
    evaluate(Build, Init);
    return Build.expose(Address);
  }
  if (Init->isGLValue())
    return Build.copy(Address, nullptr, evaluate(Build, Init), Init, Type);
  if (isa<CastExpr, FullExpr, CXXBindTemporaryExpr>(Init))
    return construct(Build, Address, cast<Expr>(*Init->child_begin()));
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Init))
    return construct(Build, Address, Default->getExpr());
  if (const auto *List = dyn_cast<InitListExpr>(Init))
    return constructList(Build, Address, List);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Init))
    return initialiseFields(Build, Address, Lambda->getLambdaClass(),
                            Lambda->capture_inits());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Init))
    return lowerChoice(Build, Choice->getCond(), [&](bool Holds) {
      construct(Build, Address,
                Holds ? Choice->getTrueExpr() : Choice->getFalseExpr());
    });
  if (const std::optional<Call> Site = callOf(Init)) {
    lowerCall(Build, *Site, Address);
    return;
  }
  const auto *Made = dyn_cast<CXXConstructExpr>(Init);
  const CXXConstructorDecl *Constructor =
      Made ? Made->getConstructor() : nullptr;
  if (Made && Constructor->isTrivial() && Made->getNumArgs() == 0)
    return;
  if (!Made || Type->isArrayType())
    return Build.Now.Held.fill(Address, Build.bytesOf(Type), Build.unclear(),
                               Build.Kernel);
  if (Constructor->isCopyOrMoveConstructor() &&
      (Constructor->isTrivial() || Constructor->isDefaulted()))
    return Build.copy(Address, nullptr, evaluate(Build, Made->getArg(0)),
                      Made->getArg(0)->IgnoreParenImpCasts(), Type);
  Call Site{Made, nullptr, Constructor};
  llvm::append_range(Site.Arguments, Made->arguments());
  lowerCall(Build, Site, Address);
}

} // namespace clang::cudatidy::kernel
