#include "checks/core/Check.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/Algorithms.h"
#include "checks/cuda/DroppedCode.h"
#include "checks/cuda/ExecutionSpace.h"
#include "checks/cuda/Handles.h"
#include "checks/cuda/Types.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

using Form = Handle::Form;

std::optional<Handle> handleIn(const Expr *Value) {
  return handleOf(asWritten(Value)->getType());
}

/// The value that a variable was given, whether or not it fits.
const Expr *givenValue(const Expr *Initializer) {
  const auto *Failed = dyn_cast<RecoveryExpr>(Initializer->IgnoreImplicit());
  return Failed && Failed->subExpressions().size() == 1
             ? Failed->subExpressions().front()
             : asWritten(Initializer);
}

bool haveOneElementType(const Handle &Left, const Handle &Right) {
  return Left.Element->isVoidType() || Right.Element->isVoidType() ||
         Left.Element->isDependentType() || Right.Element->isDependentType() ||
         ASTContext::hasSameUnqualifiedType(Left.Element, Right.Element);
}

/// Turns a value into another form. A device_ptr serves for an iterator.
void convert(Editor &Edits, const Expr *Value, Form Wanted) {
  Value = Value->IgnoreImplicit();
  const Form Given = handleIn(Value)->Is;
  const SourceRange Range = Value->getSourceRange();
  if (Given == Wanted)
    return;
  if (Given == Form::Raw) {
    // Nothing here shows that the pointer leads to device memory.
    Edits.guess()
        .wrap(Range, "thrust::device_pointer_cast(", ")")
        .include(Range.getBegin(), "thrust/device_ptr.h");
    return;
  }
  std::string Before = Wanted == Form::Raw ? "thrust::raw_pointer_cast(" : "";
  std::string After = Wanted == Form::Raw ? ")" : "";
  if (const auto Site = callOf(asWritten(Value));
      Site && Site->Object && containerBehind(Site->Object->getType()) &&
      nameOf(Site->Callee) == "begin") {
    Edits.replace(
        Range,
        formatv("{0}{1}data(){2}", Before,
                Edits.TU.text({Range.getBegin(),
                               cast<MemberExpr>(Site->Name)->getOperatorLoc()}),
                After));
    return;
  }
  if (Given == Form::Iterator) {
    Before += isPostfixOperand(Value) ? "&*" : "&*(";
    After += isPostfixOperand(Value) ? "" : ")";
  }
  Edits.wrap(Range, Before, After);
}

/// Two operands that should have one type, and do not.
struct Pair {
  const Expr *Node;
  const Expr *Left;
  const Expr *Right;
  bool IsRange = false;
};

/// The spelling of a binary operator, also of one that was rejected.
StringRef operatorOf(const Expr *Node, Unit &TU) {
  if (const auto *Site = dyn_cast<CXXOperatorCallExpr>(Node))
    return Site->getNumArgs() == 2 ? getOperatorSpelling(Site->getOperator())
                                   : "";
  const auto *Failed = dyn_cast<RecoveryExpr>(Node);
  if (!Failed || Failed->subExpressions().size() != 2)
    return "";
  const RawToken *Token =
      TU.Raw.at(Failed->subExpressions().front()->getEndLoc());
  return Token ? Token[1].Text : "";
}

bool isRelation(StringRef Operator) {
  return llvm::is_contained({"-", "==", "!=", "<", "<=", ">", ">="}, Operator);
}

std::array<const Expr *, 2> operandsOf(const Expr *Node) {
  if (const auto *Site = dyn_cast<CXXOperatorCallExpr>(Node))
    return {Site->getArg(0), Site->getArg(1)};
  const auto Operands = cast<RecoveryExpr>(Node)->subExpressions();
  return {Operands[0], Operands[1]};
}

std::vector<Pair> mixedPairs(Unit &TU) {
  std::vector<Pair> Found;
  auto Add = [&](const Pair &Each) {
    const auto Left = handleIn(Each.Left);
    const auto Right = handleIn(Each.Right);
    if (Left && Right && Left->Is != Right->Is)
      Found.push_back(Each);
  };
  for (const Expr *Node : TU.Code.all<Expr>()) {
    const auto Site = callOf(Node);
    if (isRelation(operatorOf(Node, TU)) &&
        !(Site && TU.isUsers(Site->Callee->getLocation())))
      Add({Node, operandsOf(Node)[0], operandsOf(Node)[1]});
    else if (Site && isa<RecoveryExpr>(Node) && Site->Arguments.size() == 2 &&
             nameOf(Site->Callee) == "distance" &&
             !TU.isUsers(Site->Callee->getLocation()))
      Add({Node, Site->Arguments[0], Site->Arguments[1]});
  }
  for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All)
    for (size_t Index = 1; Index < Site.Arguments.size(); ++Index)
      if (Site.isRejected() && Site.operand(Index) == Operand::Last)
        Add({Site.Node, Site.Arguments[Index - 1], Site.Arguments[Index],
             true});
  return Found;
}

/// The type of a parameter, if every overload has the same form of pointer.
QualType parameterType(const Call &Site, unsigned Index) {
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

class IteratorPointerMismatchCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    Pairs = mixedPairs(TU);
    for (const Pair &Each : Pairs)
      reportPair(TU, Each);
    const DroppedCode &Dropped = TU.get<DroppedCode>();
    std::vector<const VarDecl *> Variables = Dropped.Locals;
    llvm::append_range(Variables, TU.Code.declared<VarDecl>());
    for (const VarDecl *Variable : Variables)
      if (Variable->hasInit() && !Variable->isTemplated() &&
          isa<RecoveryExpr>(Variable->getInit()->IgnoreImplicit()))
        inspectFlow(TU, givenValue(Variable->getInit()), Variable->getType(),
                    quote(Variable), Variable->getSourceRange(), Variable);
    for (const RecoveryExpr *Failed : TU.Code.all<RecoveryExpr>())
      inspectFailure(TU, Failed);
    for (const Call &Site : TU.get<Calls>().All)
      if (Site.isRejected() && !isInThrust(Site.Callee) &&
          !isInStd(Site.Callee) && !Site.Callee->getBuiltinID())
        for (const auto &[Index, Argument] : llvm::enumerate(Site.Arguments))
          inspectFlow(
              TU, Argument, parameterType(Site, Index),
              formatv("parameter {0} of {1}", Index + 1, quote(Site.Callee))
                  .str(),
              Site.Node->getSourceRange(), Site.Callee);
    std::optional<TypedTokens> Previous;
    for (const TypedTokens &Operand : Dropped.Operands) {
      inspectCast(TU, Operand);
      if (!handleOf(Operand.Type) ||
          Operand.Tokens.Last[1].isAnyOf({".", "->", "["}))
        continue;
      inspectDroppedArgument(TU, Operand);
      if (Previous && Previous->Tokens.Last + 2 == Operand.Tokens.First)
        inspectDroppedPair(TU, *Previous, Operand);
      Previous = Operand;
    }
  }

  void inspectFailure(Unit &TU, const RecoveryExpr *Failed) {
    const SourceRange Range = Failed->getSourceRange();
    const FunctionDecl *Function = TU.Code.function(Failed);
    if (operatorOf(Failed, TU) == "=") {
      const auto [Target, Value] = operandsOf(Failed);
      inspectFlow(TU, Value, Target->getType(), TU.quote(Target), Range);
    } else if (Function &&
               isa_and_nonnull<ReturnStmt>(TU.Code.writtenParent(Failed))) {
      inspectFlow(TU, givenValue(Failed), Function->getReturnType(),
                  "the result of " + quote(Function), Range);
    } else if (const auto *Constructor =
                   dyn_cast_or_null<CXXConstructorDecl>(Function)) {
      for (const CXXCtorInitializer *Each : Constructor->inits())
        if (Each->getMember() && Each->getInit()->IgnoreImplicit() == Failed)
          inspectFlow(TU, givenValue(Failed), Each->getMember()->getType(),
                      quote(Each->getMember()), Each->getSourceRange());
    }
  }

  /// Receiver is the variable or the function that is given the value.
  void inspectFlow(Unit &TU, const Expr *Value, QualType Type, StringRef Name,
                   SourceRange Range, const ValueDecl *Receiver = nullptr) {
    const std::optional<Handle> Given = handleIn(Value);
    const std::optional<Handle> Wanted = handleOf(Type);
    const TokenSpan Span = TU.Raw.in(Value->getSourceRange());
    if (!Given || !Wanted || Given->Is == Wanted->Is ||
        (Given->Is == Form::DevicePtr && Wanted->Is == Form::Iterator) ||
        (Span && Span.Last[1].isAnyOf({".", "->"})))
      return;
    const auto *Variable = dyn_cast_or_null<VarDecl>(Receiver);
    const auto *Callee = dyn_cast_or_null<FunctionDecl>(Receiver);
    Editor Edits(TU, "convert the pointer");
    if (!Variable || !retype(Edits, Variable))
      convert(Edits, Value, Wanted->Is);
    if (!haveOneElementType(*Given, *Wanted))
      Edits.decline(Value->getBeginLoc(), "the element types differ too");
    // A host function may mean to read through its pointer.
    if (Callee && TU.isUsers(Callee->getLocation()) && runsOnlyOnHost(Callee))
      Edits.guess();
    report(Value, formatv("{0} is {1}, but {2} is {3}, and the one does not "
                          "convert to the other by itself",
                          TU.quote(Value), Given->description(), Name,
                          Wanted->description()))
        .explains(Range)
        .fix(Edits.finish());
  }

  void reportPair(Unit &TU, const Pair &Mixed) {
    const Handle Left = *handleIn(Mixed.Left);
    const Handle Right = *handleIn(Mixed.Right);
    Editor Edits(TU, "give both sides one type");
    if (llvm::none_of(
            std::array{Mixed.Left, Mixed.Right}, [&](const Expr *Side) {
              return retype(Edits, dyn_cast_or_null<VarDecl>(variableOf(Side)));
            })) {
      // Raw pointers would move an algorithm to the host.
      const Form Common =
          Mixed.IsRange ? Form::DevicePtr : std::min(Left.Is, Right.Is);
      convert(Edits, Mixed.Left, Common);
      convert(Edits, Mixed.Right, Common);
    }
    if (!haveOneElementType(Left, Right))
      Edits.decline(Mixed.Left->getBeginLoc(), "the element types differ too");
    report(Mixed.Left,
           formatv("{0} is {1} and {2} is {3}; {4} needs two of one kind",
                   TU.quote(Mixed.Left), Left.description(),
                   TU.quote(Mixed.Right), Right.description(),
                   Mixed.IsRange ? "a range" : "a distance or comparison"))
        .explains(Mixed.Node->getSourceRange())
        .fix(Edits.finish());
  }

  /// Gives a variable the type of its value, if that suits all of its uses.
  bool retype(Editor &Edits, const VarDecl *Variable) const {
    Unit &TU = Edits.TU;
    if (!Variable || !Variable->isLocalVarDecl() || !Variable->hasInit() ||
        !Variable->hasLocalStorage() || !Variable->getLocation().isFileID() ||
        Variable->getInitStyle() != VarDecl::CInit ||
        Variable->getType()->isReferenceType())
      return false;
    const std::optional<Handle> Given =
        handleIn(givenValue(Variable->getInit()));
    const auto *Group =
        dyn_cast_or_null<DeclStmt>(TU.Code.writtenParent(Variable->getInit()));
    if (!Given || Given->Is == handleOf(Variable->getType())->Is || !Group ||
        !Group->isSingleDecl())
      return false;

    llvm::SmallPtrSet<const RawToken *, 4> Suited;
    for (const Pair &Each : Pairs)
      for (const auto &[Own, Other] :
           {std::pair(Each.Left, Each.Right), std::pair(Each.Right, Each.Left)})
        if (variableOf(Own) == Variable && handleIn(Other)->Is == Given->Is)
          Suited.insert(TU.Raw.at(asWritten(Own)->getBeginLoc()));
    if (Given->isRaw() && Suited.empty())
      return false;
    unsigned Uses = 0;
    for (const RawToken &Token :
         bodyTokens(TU, cast<FunctionDecl>(Variable->getDeclContext())))
      if (names(TU, Token, Variable) && Token.Loc != Variable->getLocation()) {
        if (!Suited.contains(&Token) &&
            (Given->isRaw() || !(&Token)[-1].is("*")))
          return false;
        ++Uses;
      }
    if (Uses == 0)
      return false;
    Edits.groupAt(Group).replace(
        {Variable->getBeginLoc(), Variable->getLocation()},
        formatv("{0}auto {1}",
                Variable->getType().isConstQualified() ? "const " : "",
                nameOf(Variable)));
    return true;
  }

  /// A cast to a pointer type, which leaves nothing in the AST.
  void inspectCast(Unit &TU, const TypedTokens &Operand) {
    TokenSpan Span = Operand.Tokens;
    std::optional<Handle> Given = handleOf(Operand.Type);
    if (const QualType Element = proxiedElement(Operand.Type);
        !Element.isNull() && Span.First[-1].is("&")) {
      Given = Handle{Form::DevicePtr, Element};
      --Span.First;
    }
    const RawToken *Before = Span.First - 1;
    const bool IsCast = (Before->is(")") && Before[-1].is("*")) ||
                        (Before->is("(") && Before->Partner == Span.Last + 1 &&
                         Before[-1].isAnyOf({">", ")"}) && Before[-2].is("*"));
    if (!IsCast || !Given || Given->isRaw() ||
        Span.Last[1].isAnyOf({".", "->", "["}))
      return;
    reportDropped(TU, Span, Operand.Function, *Given, Form::Raw,
                  "which no cast turns into a raw pointer");
  }

  void inspectDroppedPair(Unit &TU, const TypedTokens &Left,
                          const TypedTokens &Right) {
    const Handle One = *handleOf(Left.Type);
    const Handle Other = *handleOf(Right.Type);
    if (One.Is == Other.Is || !isRelation(Left.Tokens.Last[1].Text) ||
        Left.Tokens.First[-1].isAnyOf({"*", "&", "!", "-"}))
      return;
    const auto [Plain, Wrapped] =
        One.Is < Other.Is ? std::pair(Left, Right) : std::pair(Right, Left);
    reportDropped(TU, Wrapped.Tokens, Wrapped.Function, *handleOf(Wrapped.Type),
                  handleOf(Plain.Type)->Is,
                  formatv("but '{0}' is {1}; a distance or comparison needs "
                          "two of one kind",
                          Plain.Tokens.text(),
                          handleOf(Plain.Type)->description())
                      .str());
  }

  /// An argument of a launch, if all kernels of that name want a raw pointer.
  void inspectDroppedArgument(Unit &TU, const TypedTokens &Operand) {
    const RawToken *Open = enclosingBracket(Operand.Tokens.First);
    if (handleOf(Operand.Type)->isRaw() || !Open || !Open[-1].is(">>>"))
      return;
    const SmallVector<TokenSpan> Items = itemsIn(Open);
    const auto *Item = llvm::find_if(Items, [&](TokenSpan Each) {
      return Each.First == Operand.Tokens.First;
    });
    const RawToken *Name = Open;
    while (!Name->isPadding() && !Name[1].is("<<<"))
      --Name;
    if (Item == Items.end())
      return;
    const size_t Index = Item - Items.begin();
    const FunctionDecl *Kernel = nullptr;
    for (const FunctionDecl *Each : TU.Code.declared<FunctionDecl>())
      if (isKernel(Each) && Name->is(nameOf(Each))) {
        if (Index >= Each->getNumParams() ||
            !Each->getParamDecl(Index)->getType()->isPointerType())
          return;
        Kernel = Each;
      }
    if (Kernel)
      reportDropped(TU, Operand.Tokens, Operand.Function,
                    *handleOf(Operand.Type), Form::Raw,
                    formatv("but parameter {0} of {1} is a raw pointer",
                            Index + 1, quote(Kernel))
                        .str());
  }

  void reportDropped(Unit &TU, TokenSpan Span, const FunctionDecl *Function,
                     const Handle &Given, Form Wanted, StringRef Fault) {
    Editor Edits(TU, "unwrap the pointer");
    const std::string Address = Given.Is == Form::Iterator ? "&*" : "";
    if (Wanted == Form::Raw)
      Edits.wrap(Span.range(), "thrust::raw_pointer_cast(" + Address, ")");
    else
      Edits.insertBefore(Span.range(), Address);
    report(
        Span.First->Loc,
        formatv("'{0}' is {1}, {2}", Span.text(), Given.description(), Fault),
        Function)
        .explains(statementAround(Span.First).range())
        .fix(Edits.finish());
  }

  std::vector<Pair> Pairs;
};

} // namespace

extern const Rule IteratorPointerMismatch{
    "thrust-iterator-pointer-mismatch", Enabled::ByDefault, Fixes::Safe,
    "An iterator, a device_ptr and a raw pointer are taken for one another.",
    make<IteratorPointerMismatchCheck>};

} // namespace clang::cudatidy
