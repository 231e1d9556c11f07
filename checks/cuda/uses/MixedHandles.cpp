#include "checks/cuda/uses/MixedHandles.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/types/DroppedCode.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

static std::optional<HandleOperand> asHandle(const TypedOperand &Value) {
  const std::optional<Handle> Read = handleOf(Value.Type);
  return Read ? std::optional(HandleOperand{Value, *Read}) : std::nullopt;
}

static bool isRelation(StringRef Operator) {
  return llvm::is_contained({"-", "==", "!=", "<", "<=", ">", ">="}, Operator);
}

/// The type of a parameter, if every overload has the same form of pointer.
static QualType parameterType(const Call &Site, unsigned Index) {
  if (Index >= Site.Callee->getNumParams())
    return {};
  const QualType Type = Site.Callee->getParamDecl(Index)->getType();
  const std::optional<Handle> Wanted = handleOf(Type);
  if (const auto *Overloads = dyn_cast<OverloadExpr>(Site.Name))
    for (const NamedDecl *Each : Overloads->decls()) {
      const FunctionDecl *Other = Each->getUnderlyingDecl()->getAsFunction();
      const auto Taken = Other && Index < Other->getNumParams()
                             ? handleOf(Other->getParamDecl(Index)->getType())
                             : std::nullopt;
      if (!Wanted || !Taken || Taken->Is != Wanted->Is)
        return {};
    }
  return Type;
}

MixedHandles::MixedHandles(Unit &TU) : TU(TU) {
  readPairs();
  readFlows();
  readDropped();
}

void MixedHandles::addPair(const Expr *Node, const Expr *Left,
                           const Expr *Right, bool IsRange) {
  const auto One = asHandle(TypedOperand::of(Left, TU));
  const auto Other = asHandle(TypedOperand::of(Right, TU));
  if (One && Other && One->Is != Other->Is)
    Pairs.push_back({*One, *Other, Node->getSourceRange(), IsRange});
}

void MixedHandles::addFlow(const TypedOperand &Value, QualType Type,
                           std::string Name, SourceRange Range,
                           const ValueDecl *Receiver) {
  const std::optional<HandleOperand> Given = asHandle(Value);
  const std::optional<Handle> Wanted = handleOf(Type);
  // A device_ptr serves for an iterator.
  if (Given && Wanted && Given->Is != Wanted->Is && !Value.isContinued() &&
      !(Given->Is == Handle::Form::DevicePtr &&
        Wanted->Is == Handle::Form::Iterator))
    Flows.push_back({*Given, *Wanted, std::move(Name), Range, Receiver});
}

void MixedHandles::readPairs() {
  for (const Expr *Node : TU.Code.all<Expr>()) {
    const std::optional<Call> Site = callOf(Node);
    if (Site && TU.isUsers(Site->Callee->getLocation()))
      continue;
    if (const auto Binary = binaryOperationOf(Node, TU);
        Binary && isRelation(Binary->Spelling))
      addPair(Node, Binary->Left, Binary->Right);
    else if (Site && isa<RecoveryExpr>(Node) && Site->Arguments.size() == 2 &&
             nameOf(Site->Callee) == "distance")
      addPair(Node, Site->Arguments[0], Site->Arguments[1]);
  }
  for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All)
    for (size_t Index = 1; Index < Site.Arguments.size(); ++Index)
      if (Site.isRejected() && Site.operand(Index) == Operand::Last)
        addPair(Site.Node, Site.Arguments[Index - 1], Site.Arguments[Index],
                true);
}

void MixedHandles::readFlows() {
  std::vector<const VarDecl *> Variables = TU.get<DroppedCode>().Locals;
  llvm::append_range(Variables, TU.Code.declared<VarDecl>());
  for (const VarDecl *Variable : Variables)
    if (Variable->hasInit() && !Variable->isTemplated() &&
        isa<RecoveryExpr>(Variable->getInit()->IgnoreImplicit()))
      addFlow(TypedOperand::of(givenValue(Variable->getInit()), TU),
              Variable->getType(), quote(Variable), Variable->getSourceRange(),
              Variable);
  for (const RecoveryExpr *Failed : TU.Code.all<RecoveryExpr>())
    readFailure(Failed);
  for (const Call &Site : TU.get<Calls>().All)
    if (Site.isRejected() && !isInThrust(Site.Callee) &&
        !isInStd(Site.Callee) && !Site.Callee->getBuiltinID())
      for (const auto &[Index, Argument] : llvm::enumerate(Site.Arguments))
        addFlow(TypedOperand::of(Argument, TU), parameterType(Site, Index),
                formatv("parameter {0} of {1}", Index + 1, quote(Site.Callee)),
                Site.Node->getSourceRange(), Site.Callee);
}

void MixedHandles::readFailure(const RecoveryExpr *Failed) {
  const SourceRange Range = Failed->getSourceRange();
  const FunctionDecl *Function = TU.Code.function(Failed);
  const TypedOperand Given = TypedOperand::of(givenValue(Failed), TU);
  if (const auto Binary = binaryOperationOf(Failed, TU);
      Binary && Binary->Spelling == "=") {
    addFlow(TypedOperand::of(Binary->Right, TU), Binary->Left->getType(),
            TU.quote(Binary->Left), Range);
  } else if (Function &&
             isa_and_nonnull<ReturnStmt>(TU.Code.writtenParent(Failed))) {
    addFlow(Given, Function->getReturnType(),
            "the result of " + quote(Function), Range);
  } else if (const auto *Constructor =
                 dyn_cast_or_null<CXXConstructorDecl>(Function)) {
    for (const CXXCtorInitializer *Each : Constructor->inits())
      if (Each->getMember() && Each->getInit()->IgnoreImplicit() == Failed)
        addFlow(Given, Each->getMember()->getType(), quote(Each->getMember()),
                Each->getSourceRange());
  }
}

void MixedHandles::readDropped() {
  std::optional<HandleOperand> Left;
  for (const TypedOperand &Each : TU.get<DroppedCode>().Operands) {
    if (Each.isContinued())
      continue;
    readDroppedCast(Each);
    const std::optional<HandleOperand> Right = asHandle(Each);
    if (!Right)
      continue;
    readDroppedArgument(*Right);
    if (Left && Left->Tokens.Last + 2 == Right->Tokens.First &&
        Left->Is != Right->Is && isRelation(Left->Tokens.Last[1].Text) &&
        !Left->Tokens.First[-1].isAnyOf({"*", "&", "!", "-"}))
      Pairs.push_back(
          {*Left, *Right, statementAround(Each.Tokens.First).range()});
    Left = Right;
  }
}

/// A cast to a pointer type, which leaves nothing in the AST.
void MixedHandles::readDroppedCast(TypedOperand Value) {
  TokenSpan &Span = Value.Tokens;
  std::optional<Handle> Given = handleOf(Value.Type);
  if (const QualType Element = proxiedElement(Value.Type);
      !Element.isNull() && Span.First[-1].is("&")) {
    Given = Handle{Handle::Form::DevicePtr, Element};
    --Span.First;
  }
  const RawToken *Before = Span.First - 1;
  const bool IsCast = (Before->is(")") && Before[-1].is("*")) ||
                      (Before->is("(") && Before->Partner == Span.Last + 1 &&
                       Before[-1].isAnyOf({">", ")"}) && Before[-2].is("*"));
  if (IsCast && Given && !Given->isRaw())
    Flows.push_back({{Value, *Given},
                     {Handle::Form::Raw, Given->Element},
                     "",
                     statementAround(Span.First).range()});
}

/// An argument of a launch, if all kernels of that name want a raw pointer.
void MixedHandles::readDroppedArgument(const HandleOperand &Value) {
  const RawToken *Open = enclosingBracket(Value.Tokens.First);
  if (Value.isRaw() || !Open || !Open[-1].is(">>>"))
    return;
  const SmallVector<TokenSpan> Items = itemsIn(Open);
  const auto *Item = llvm::find_if(
      Items, [&](TokenSpan Each) { return Each.First == Value.Tokens.First; });
  const RawToken *Name = Open;
  while (!Name->isPadding() && !Name[1].is("<<<"))
    --Name;
  if (Item == Items.end())
    return;
  const size_t Index = Item - Items.begin();
  const FunctionDecl *Kernel = nullptr;
  for (const FunctionDecl *Each : TU.Code.declared<FunctionDecl>(Name->Text))
    if (isKernel(Each)) {
      if (Index >= Each->getNumParams() ||
          !Each->getParamDecl(Index)->getType()->isPointerType())
        return;
      Kernel = Each;
    }
  if (Kernel)
    Flows.push_back({Value,
                     {Handle::Form::Raw, Value.Element},
                     formatv("parameter {0} of {1}", Index + 1, quote(Kernel)),
                     statementAround(Value.Tokens.First).range()});
}

} // namespace clang::cudatidy
