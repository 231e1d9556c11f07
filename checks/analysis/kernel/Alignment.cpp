#include "checks/analysis/kernel/Alignment.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/calls/Intrinsics.h"

namespace clang::cudatidy {

namespace {
/// The names that each function asserts to be a multiple of something. With
/// NDEBUG an assertion leaves nothing but its tokens.
class AssertedMultiples {
public:
  explicit AssertedMultiples(Unit &TU) : TU(TU) {}

  bool contain(const FunctionDecl *Function, StringRef Name) {
    const auto [Known, IsNew] = Names.try_emplace(Function);
    if (IsNew && Function)
      for (const RawToken &Token : bodyTokens(TU, Function))
        if (const RawToken *Open = &Token + 1;
            Token.is("assert") && Open->is("(") && Open->Partner)
          for (const RawToken *Each = Open + 1; Each < Open->Partner; ++Each)
            if (Each[1].is("%") || (Each[1].is(")") && Each[2].is("%")))
              Known->second.insert(Each->Text);
    return Known->second.contains(Name);
  }

private:
  Unit &TU;
  std::map<const FunctionDecl *, llvm::StringSet<>> Names;
};
} // namespace

/// Whether the kernel itself compares a remainder of the parameter with zero.
static bool hasRemainderTest(const ParmVarDecl *Parameter, const Unit &TU) {
  return llvm::any_of(TU.Code.references(Parameter), [&](const Expr *Use) {
    const auto *Rest =
        dyn_cast_or_null<BinaryOperator>(TU.Code.writtenParent(Use));
    if (!Rest || Rest->getOpcode() != BO_Rem ||
        asWritten(Rest->getLHS()) != Use)
      return false;
    const Stmt *Test = TU.Code.writtenParent(Rest);
    const auto *Compared = dyn_cast_or_null<BinaryOperator>(Test);
    return isa_and_nonnull<IfStmt, UnaryOperator>(Test) ||
           (Compared && (Compared->isEqualityOp() || Compared->isLogicalOp()));
  });
}

static bool isWholeAt(const LaunchUse &Start, const Term &Bound) {
  if (Bound.commonFactor() % WarpSize == 0 || Start.Path.hasDivisor(Bound))
    return true;
  auto IsFactor = [&](const std::optional<Term> &Size) {
    return Size && llvm::all_of(Bound.addends(), [&](const Term::Addend &Each) {
             const Operation *Made = Each.Of->Of;
             return Term::of(Each.Of) == Size ||
                    (Made && Made->Is == BO_Mul &&
                     (Made->Left == Size || Made->Right == Size));
           });
  };
  // A grid that is not rounded up has no thread beyond the bound.
  auto IsQuotient = [&](const std::optional<Term> &Size) {
    const Operation *Made = Size ? Size->operation() : nullptr;
    return Made && (Made->Is == BO_Div || Made->Is == BO_Shr) &&
           Made->Left == Bound;
  };
  return llvm::any_of(Start.Grid, IsQuotient) ||
         (!Bound.constant() && Bound.fixedPart() == 0 &&
          llvm::any_of(Start.Block, IsFactor));
}

SmallVector<const ParmVarDecl *>
alignedParameters(const FunctionDecl *Kernel,
                  ArrayRef<const LaunchUse *> Launches, Unit &TU) {
  SmallVector<const ParmVarDecl *> Found;
  AssertedMultiples &Asserted = TU.get<AssertedMultiples>();
  for (const auto &[Index, Parameter] : llvm::enumerate(Kernel->parameters())) {
    auto IsWhole = [&](const LaunchUse *Start) {
      if (Index >= Start->Arguments.size())
        return false;
      const std::optional<Term> &Given = Start->Arguments[Index].Number;
      return (Given && isWholeAt(*Start, *Given)) ||
             Asserted.contain(TU.Code.function(Start->Node),
                              nameOf(variableOf(Start->Site.Arguments[Index])));
    };
    if (Parameter->getType()->isIntegerType() &&
        (hasRemainderTest(Parameter, TU) ||
         Asserted.contain(Kernel, nameOf(Parameter)) ||
         llvm::any_of(Launches, IsWhole)))
      Found.push_back(Parameter);
  }
  return Found;
}

} // namespace clang::cudatidy
