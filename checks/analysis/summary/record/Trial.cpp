#include "checks/analysis/summary/record/Trial.h"
#include "checks/analysis/models/shared/DeviceRun.h"
#include "checks/cuda/types/ExecutionSpace.h"

namespace clang::cudatidy::summary {

Trial::Trial(Unit &TU, const FunctionDecl *Function)
    : Held(TU), Mem(TU, Facts, Kept, Held, Function),
      Given(Mem.Heap, Kept.Numbers) {
  Mem.Given = &Given;
  Interpreter In(Mem);
  CallFrame Caller{Function};
  In.Top = &Caller;
  if (isKernel(Function))
    launch(In);
  else
    call(In);
}

/// The member that lies at an offset in an object, if it is one of its own.
static const FieldDecl *fieldAt(QualType Type, int64_t Offset) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record)
    return nullptr;
  for (const FieldDecl *Field : Record->fields())
    if (const int64_t Inner = Offset - offsetOf(Field).value_or(Offset + 1);
        Inner >= 0 && Inner < sizeOf(Field->getType(), Field->getASTContext()))
      return Field->getType()->isRecordType() && !isScalar(Field->getType())
                 ? fieldAt(Field->getType(), Inner)
                 : Field;
  return nullptr;
}

Value Trial::give(QualType Type, Provenance From) {
  ASTContext &AST = Mem.TU.AST;
  if (Type->isRecordType() && !isScalar(Type))
    Type = AST.getLValueReferenceType(Type);
  const Value Passed = Given.adopt(Mem.conjure(Type, nullptr), From);
  if (!Passed.Target || !Type->isPointerOrReferenceType())
    return Passed;
  if (Type->isReferenceType())
    Passed.Target->IsSet = 1;
  // A copy of the object takes along only the cells that have been read.
  const QualType Object = Type->getPointeeType();
  if (Object->isRecordType() && sizeOf(Object, AST))
    for (const Leaf &Each : leavesOf(Object, AST).All)
      Mem.recall(Passed.plus(Each.Offset), [&] {
        const FieldDecl *Field = fieldAt(Object, Each.Offset);
        return Mem.conjure(Each.Type, nullptr, Field);
      });
  return Passed;
}

SmallVector<Value> Trial::arguments() {
  SmallVector<Value> All;
  for (const ParmVarDecl *Each : Mem.Root->parameters())
    All.push_back(give(Each->getType(), {Provenance::Kind::Argument,
                                         Each->getFunctionScopeIndex()}));
  return All;
}

void Trial::call(Interpreter &In) {
  const FunctionDecl *Function = Mem.Root;
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  const QualType Object = Method && Method->isImplicitObjectMemberFunction()
                              ? Method->getFunctionObjectParameterType()
                              : QualType();
  const QualType Anything = Mem.TU.AST.VoidPtrTy;
  const Value This = Object.isNull() ? Value()
                     : isa<CXXConstructorDecl>(Function)
                         ? give(Anything, {Provenance::Kind::This})
                         : give(Mem.TU.AST.getLValueReferenceType(Object),
                                {Provenance::Kind::This});
  if (isa<CXXDestructorDecl>(Function))
    return In.Objs.destroy(This, Object, Function->getBody());
  const QualType Returned = Function->getReturnType();
  const Value Place = Returned->isRecordType() && !isScalar(Returned)
                          ? give(Anything, {Provenance::Kind::Result})
                          : Value();
  Result =
      In.Funcs.follow(Function, Function->getBody(), This, arguments(), Place);
}

void Trial::launch(Interpreter &In) {
  const FunctionDecl *Kernel = Mem.Root;
  ASTContext &AST = Mem.TU.AST;
  // The real launch takes the place of these.
  const Expr *Site = RecoveryExpr::Create(AST, AST.VoidTy, {}, {}, {});
  const SmallVector<const Expr *> Arguments(Kernel->getNumParams(), Site);
  SmallVector<Value> Values = arguments();
  DeviceRun Run(Mem, Site);
  unsigned Next = Values.size();
  for (std::optional<Term> &Size :
       llvm::concat<std::optional<Term>>(Run.Grid, Run.Threads))
    Size = Given
               .adopt(Value::number(Kept.Numbers.within({1, INT32_MAX})),
                      {Provenance::Kind::Argument, Next++})
               .Number;
  Run.Stream = give(AST.VoidPtrTy, {Provenance::Kind::Argument, Next});
  for (const auto &[Passed, Parameter] :
       llvm::zip(Values, Kernel->parameters()))
    if (const QualType Type = Parameter->getType();
        Type->isRecordType() && !isScalar(Type))
      Passed = Run.copyOf(Passed, Type);
  Run.follow(Arguments, Values,
             [&] { In.Funcs.follow(Kernel, Site, {}, Values); });
}

} // namespace clang::cudatidy::summary
