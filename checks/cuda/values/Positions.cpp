#include "checks/cuda/values/Positions.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

namespace {
enum class Change : uint8_t { None, Stepped, Any };

/// What happens to each variable after its initialization.
class Changes {
public:
  explicit Changes(Unit &TU) : TU(TU) {}

  Change of(const VarDecl *Variable) {
    const auto [Entry, IsNew] = Known.try_emplace(Variable, Change::None);
    if (IsNew && !Variable->getType().isConstQualified())
      for (const Expr *Use : TU.Code.references(Variable))
        Entry->second = std::max(Entry->second, by(Use));
    return Entry->second;
  }

private:
  Change by(const Expr *Use) const {
    if (isWrittenTo(Use, TU)) {
      const RawToken *Token = TU.Raw.at(Use->getEndLoc());
      return !Token || Use->getEndLoc().isMacroID() || Token[1].is("=")
                 ? Change::Any
                 : Change::Stepped;
    }
    const Stmt *Parent = TU.Code.parent(Use);
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Parent);
    const bool Reads = isa_and_nonnull<RecoveryExpr>(Parent) ||
                       (Cast && (Cast->getCastKind() == CK_LValueToRValue ||
                                 Cast->getType().isConstQualified()));
    return Reads ? Change::None : Change::Any;
  }

  Unit &TU;
  llvm::DenseMap<const VarDecl *, Change> Known;
};
} // namespace

/// The object behind local references.
static const Expr *referent(const Expr *Object) {
  Object = asWritten(Object);
  const auto *Alias = dyn_cast_or_null<VarDecl>(variableOf(Object));
  if (Alias && Alias->isLocalVarDecl() && Alias->hasInit() &&
      Alias->getType()->isReferenceType() &&
      Alias->getEndLoc() < Object->getBeginLoc())
    if (const Expr *Bound = Alias->getInit()->IgnoreParenImpCasts();
        Bound->isLValue() && !isa<FullExpr, MaterializeTemporaryExpr>(Bound) &&
        !isa<MaterializeTemporaryExpr>(Alias->getInit()))
      return referent(Bound);
  return Object;
}

static Position moved(Position From, std::optional<int64_t> Steps,
                      int Direction = 1) {
  From.Offset = From.Offset && Steps
                    ? std::optional(*From.Offset + (Direction * *Steps))
                    : std::nullopt;
  return From;
}

static Position locate(const Expr *Iterator, Unit &TU, int Depth);

static std::optional<Position> locateCall(const Call &Site, Unit &TU,
                                          int Depth) {
  const StringRef Name = nameOf(Site.Callee);
  const Expr *First = Site.Object ? Site.Object : Site.argument(0);
  if (!First || TU.isUsers(Site.Callee->getLocation()))
    return std::nullopt;
  if (const MemberUse Does = Site.memberUse();
      Does >= MemberUse::Data && Does <= MemberUse::ReverseEnd) {
    if (!containerBehind(asWritten(First)->getType()))
      return std::nullopt;
    return Position{referent(First), true,
                    Does == MemberUse::End || Does == MemberUse::ReverseEnd,
                    Does >= MemberUse::ReverseBegin};
  }
  if (llvm::is_contained({"raw_pointer_cast", "device_pointer_cast",
                          "make_transform_iterator", "make_zip_iterator",
                          "make_tuple"},
                         Name) ||
      (Name == "get" && handleOf(asWritten(First)->getType())))
    return locate(First, TU, Depth);
  if (Name == "make_permutation_iterator" && Site.argument(1))
    return locate(Site.argument(1), TU, Depth);
  if (const auto Algorithm = algorithmCallOf(Site)) {
    const int Output = std::max(Algorithm->position(Operand::Output),
                                Algorithm->position(Operand::SomeOutput));
    if (Algorithm->has(Output >= 0 ? Algorithm::ReturnsOutput
                                   : Algorithm::ReturnsInput))
      return moved(locate(Algorithm->Arguments[std::max(Output, 0)], TU, Depth),
                   std::nullopt);
  }
  return std::nullopt;
}

static std::optional<Position> locateSum(const Expr *Value, Unit &TU,
                                         int Depth) {
  const Expr *Left = nullptr;
  const Expr *Right = nullptr;
  OverloadedOperatorKind Operator = OO_None;
  if (const auto *Plain = dyn_cast<BinaryOperator>(Value)) {
    Operator = BinaryOperator::getOverloadedOperator(Plain->getOpcode());
    Left = Plain->getLHS();
    Right = Plain->getRHS();
  } else if (const auto *Site = dyn_cast<CXXOperatorCallExpr>(Value);
             Site && Site->getNumArgs() == 2) {
    Operator = Site->getOperator();
    Left = Site->getArg(0);
    Right = Site->getArg(1);
  }
  if ((Operator != OO_Plus && Operator != OO_Minus) ||
      !Right->getType()->isIntegerType())
    return std::nullopt;
  return moved(locate(Left, TU, Depth), constantOf(Right, TU),
               Operator == OO_Plus ? 1 : -1);
}

static Position locate(const Expr *Iterator, Unit &TU, int Depth) {
  constexpr int Deepest = 16;
  const Expr *Value = asWritten(Iterator);
  if (++Depth > Deepest)
    return {Value};
  if (const auto Sum = locateSum(Value, TU, Depth))
    return *Sum;
  if (const auto Site = callOf(Value))
    return locateCall(*Site, TU, Depth).value_or(Position{Value});
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Value);
      Cast && Cast->getType()->isRecordType())
    return locate(Cast->getSubExpr(), TU, Depth);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Value);
      Made && Made->getNumArgs() == 1 && handleOf(Made->getType()))
    return locate(Made->getArg(0), TU, Depth);

  const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Value));
  if (!Variable || !Variable->isLocalVarDecl() || !Variable->hasInit() ||
      Variable->getType()->isArrayType())
    return {Value};
  const Change Later = TU.get<Changes>().of(Variable);
  if (Later == Change::Any)
    return {Value};
  const Position Start = locate(Variable->getInit(), TU, Depth);
  if (!Start.InContainer && !variableOf(Start.Base))
    return {Value};
  return Later == Change::None ? Start : moved(Start, std::nullopt);
}

Position positionOf(const Expr *Iterator, Unit &TU) {
  return locate(Iterator, TU, 0);
}

static const ParmVarDecl *parameterOf(const Position &Inside, Unit &TU) {
  const auto *Parameter =
      dyn_cast_or_null<ParmVarDecl>(variableOf(Inside.Base));
  if (!Parameter)
    return nullptr;
  const bool IsCallers = Inside.InContainer
                             ? Parameter->getType()->isReferenceType()
                             : TU.get<Changes>().of(Parameter) == Change::None;
  return IsCallers ? Parameter : nullptr;
}

ArrayRef<const Call *> callsDeciding(const Position &Inside, Unit &TU) {
  const ParmVarDecl *Parameter = parameterOf(Inside, TU);
  const auto *Function =
      Parameter ? dyn_cast<FunctionDecl>(Parameter->getDeclContext()) : nullptr;
  if (!Function)
    return {};
  return TU.get<Calls>().to(Function);
}

std::optional<Position> positionAtCall(const Position &Inside, const Call &Site,
                                       Unit &TU) {
  const ParmVarDecl *Parameter = parameterOf(Inside, TU);
  if (!Parameter ||
      !declaresSameEntity(cast<Decl>(Parameter->getDeclContext()), Site.Callee))
    return std::nullopt;
  const Expr *Given =
      Site.argument(static_cast<int>(Parameter->getFunctionScopeIndex()));
  if (!Given)
    return std::nullopt;
  if (!Inside.InContainer)
    return moved(positionOf(Given, TU), Inside.Offset);
  // A conversion makes a new container.
  if (isa<MaterializeTemporaryExpr>(Given))
    return std::nullopt;
  Position Outside = Inside;
  Outside.Base = referent(Given);
  return Outside;
}

static bool inOneStatement(const Expr *Left, const Expr *Right, Unit &TU) {
  const RawToken *One = TU.Raw.at(Left->getBeginLoc());
  const RawToken *Other = TU.Raw.at(Right->getBeginLoc());
  return One && Other &&
         statementAround(One).First == statementAround(Other).First;
}

/// Whether two mentions of a pointer or an index have one value.
static bool haveOneValue(const Expr *Left, const Expr *Right, Unit &TU);

static Identity compareObjects(const Expr *Left, const Expr *Right, Unit &TU) {
  Left = referent(Left);
  Right = referent(Right);
  if (isa<CXXThisExpr>(Left) && isa<CXXThisExpr>(Right))
    return Identity::Same;
  // A function that returns a container by value makes a new one each time.
  if (Left != Right &&
      llvm::all_of(std::array{Left, Right}, [](const Expr *Each) {
        return isa<CallExpr>(Each) && Each->isPRValue() &&
               containerOf(Each->getType());
      }))
    return Identity::Different;
  const ValueDecl *One = variableOf(Left);
  const ValueDecl *Other = variableOf(Right);
  if (One && Other && !declaresSameEntity(One, Other)) {
    auto MayAlias = [](const ValueDecl *Each) {
      return Each->getType()->isPointerOrReferenceType() &&
             !isa<ParmVarDecl>(Each);
    };
    return MayAlias(One) || MayAlias(Other) ? Identity::Unknown
                                            : Identity::Different;
  }
  if (One && Other) {
    if (One->getType()->isPointerType() && !inOneStatement(Left, Right, TU) &&
        !(isa<VarDecl>(One) &&
          TU.get<Changes>().of(cast<VarDecl>(One)) == Change::None))
      return Identity::Unknown;
    return isa<FieldDecl>(One)
               ? compareObjects(cast<MemberExpr>(Left)->getBase(),
                                cast<MemberExpr>(Right)->getBase(), TU)
               : Identity::Same;
  }

  const auto [Rows, Index] = subscriptOf(Left);
  const auto [OtherRows, OtherIndex] = subscriptOf(Right);
  // The user's own operator may give one object for several indices.
  if (const std::optional<Call> Site = callOf(Left);
      !Rows || !OtherRows || (Site && !isInStd(Site->Callee)))
    return Identity::Unknown;
  if (const Identity Outer = compareObjects(Rows, OtherRows, TU);
      Outer != Identity::Same)
    return Outer;
  const auto Number = constantOf(Index, TU);
  if (const auto OtherNumber = constantOf(OtherIndex, TU);
      Number && OtherNumber)
    return Number == OtherNumber ? Identity::Same : Identity::Different;
  return haveOneValue(Index, OtherIndex, TU) ? Identity::Same
                                             : Identity::Unknown;
}

static bool haveOneValue(const Expr *Left, const Expr *Right, Unit &TU) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Left));
  return compareObjects(Left, Right, TU) == Identity::Same &&
         (inOneStatement(Left, Right, TU) ||
          (Variable && TU.get<Changes>().of(Variable) == Change::None));
}

/// An iterator follows its elements into another container on a swap or move.
static bool mayChangeHands(const Expr *Container, Unit &TU) {
  const ValueDecl *Variable = variableOf(Container);
  return Variable &&
         llvm::any_of(TU.Code.references(Variable), [&](const Expr *Use) {
           const Stmt *Parent = TU.Code.writtenParent(Use);
           if (isa_and_nonnull<MemberExpr>(Parent))
             Parent = TU.Code.parent(Parent);
           const auto Site = callOf(Parent);
           return Site &&
                  llvm::is_contained({"swap", "move"}, nameOf(Site->Callee));
         });
}

Identity compareBases(const Position &Left, const Position &Right, Unit &TU) {
  if (Left.InContainer != Right.InContainer)
    return Identity::Unknown;
  if (!Left.InContainer)
    return haveOneValue(Left.Base, Right.Base, TU) ? Identity::Same
                                                   : Identity::Unknown;
  if (!inOneStatement(Left.Base, Right.Base, TU) &&
      (mayChangeHands(Left.Base, TU) || mayChangeHands(Right.Base, TU)))
    return Identity::Unknown;
  return compareObjects(Left.Base, Right.Base, TU);
}

} // namespace clang::cudatidy
