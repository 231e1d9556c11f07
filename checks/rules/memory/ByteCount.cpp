#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/core/Check.h"
#include "checks/cuda/ExecutionSpace.h"
#include "checks/cuda/IndexBound.h"
#include "checks/cuda/Types.h"
#include "checks/rewrite/Placement.h"
#include "checks/rewrite/TypeNames.h"
#include "llvm/ADT/MapVector.h"

namespace clang::cudatidy {
namespace {

/// A call's byte count as a product, and the type of the memory that it counts.
struct Count {
  const ApiCall *Site;
  const Expr *Bytes;
  SmallVector<const Expr *, 3> Factors;
  const UnaryExprOrTypeTraitExpr *SizeOf = nullptr;
  /// Null unless all the typed operands agree on its size.
  QualType Element;
  int64_t ElementSize = 0;
  /// The operand that has that type.
  const Expr *Typed = nullptr;

  bool allocates() const {
    return Site->Api->Does == ApiFunction::Effect::Allocate;
  }
};

void addFactors(const Expr *Value, Unit &TU, Count &Into) {
  Value = definingValue(Value, TU);
  if (const auto *Product = dyn_cast<BinaryOperator>(Value);
      Product && Product->getOpcode() == BO_Mul) {
    addFactors(Product->getLHS(), TU, Into);
    addFactors(Product->getRHS(), TU, Into);
  } else if (const auto *SizeOf = dyn_cast<UnaryExprOrTypeTraitExpr>(Value);
             SizeOf && SizeOf->getKind() == UETT_SizeOf && !Into.SizeOf) {
    Into.SizeOf = SizeOf;
  } else {
    Into.Factors.push_back(Value);
  }
}

/// Whether the operands are one level of pointer off, so that their types say
/// nothing about the size. cuda-pointer-indirection reports that.
bool isMisaddressed(const ApiCall &Site) {
  const Expr *Holder =
      Site[Role::Result] ? addressedBy(Site[Role::Result]) : nullptr;
  const ValueDecl *Parameter = Holder ? variableOf(Holder) : nullptr;
  if (isa_and_nonnull<ParmVarDecl>(Parameter))
    return Parameter->getType()->isPointerType() &&
           Parameter->getType()->getPointeeType()->isPointerType();
  const Expr *Other =
      Site[Role::Source] ? Site[Role::Source] : Site[Role::Destination];
  return Site[Role::Symbol] && Other && variableOf(Site[Role::Symbol]) &&
         ASTContext::hasSameUnqualifiedType(
             asWritten(Site[Role::Symbol])->getType(),
             withoutCasts(Other)->getType()) &&
         withoutCasts(Other)->getType()->isPointerType();
}

std::optional<Count> countOf(const ApiCall &Site, Unit &TU) {
  Count Read{&Site, Site[Role::Bytes] ? Site[Role::Bytes] : Site[Role::Width]};
  if (!Read.Bytes || !Site.Api->isCuda() || containerSizeIn(Read.Bytes, TU) ||
      isMisaddressed(Site))
    return std::nullopt;
  addFactors(Read.Bytes, TU, Read);
  for (const Role Operand : {Role::Result, Role::Destination, Role::Source}) {
    QualType Type = Site[Operand]
                        ? pointeeOf(withoutCasts(Site[Operand])->getType())
                        : QualType();
    if (Operand == Role::Result)
      Type = pointeeOf(Type);
    const int64_t Size = sizeOf(Type, TU.AST).value_or(0);
    if (Size == 0)
      continue;
    if (Read.ElementSize != 0 && Read.ElementSize != Size)
      Read.Element = {};
    else if (Read.ElementSize == 0)
      std::tie(Read.Element, Read.Typed) =
          std::pair(Type.getUnqualifiedType(), withoutCasts(Site[Operand]));
    Read.ElementSize = Size;
  }
  return Read;
}

bool isSizeOfPointerToElement(const Count &Given) {
  const QualType Taken = Given.SizeOf->getTypeOfArgument();
  return Taken->isPointerType() && !Given.Element.isNull() &&
         ASTContext::hasSameUnqualifiedType(Taken->getPointeeType(),
                                            Given.Element);
}

bool takesPointerSize(const Count &Given, const ASTContext &AST) {
  if (!isSizeOfPointerToElement(Given))
    return false;
  const int64_t Size = *sizeOf(Given.SizeOf->getTypeOfArgument(), AST);
  // Room for a few bytes too many does no harm.
  return Given.allocates() ? Size < Given.ElementSize
                           : Size != Given.ElementSize;
}

bool takesOtherTypesSize(const Count &Given, const ASTContext &AST) {
  const QualType Taken = Given.SizeOf->getTypeOfArgument();
  const int64_t Size = sizeOf(Taken, AST).value_or(0);
  auto IsPlain = [](QualType Type) {
    return Type->isArithmeticType() || Type->isPointerType();
  };
  // `2 * n * sizeof(float)` may well be meant for doubles.
  const bool IsScaled =
      Size > 0 && llvm::any_of(Given.Factors, [&](const Expr *Factor) {
        const auto *Literal = dyn_cast<IntegerLiteral>(Factor);
        return Given.Factors.size() > 1 && Literal &&
               Literal->getValue() == Given.ElementSize / Size;
      });
  return IsPlain(Taken) && IsPlain(Given.Element) && Size > 1 &&
         Given.ElementSize > 1 && Size < Given.ElementSize && !IsScaled;
}

bool hasWrongSizeOf(const Count &Given, const ASTContext &AST) {
  return Given.SizeOf && !Given.Element.isNull() &&
         (takesPointerSize(Given, AST) || takesOtherTypesSize(Given, AST));
}

/// Whether an expression could be a number of elements and no more.
bool lacksUnit(const Count &Given) {
  return !Given.SizeOf && !Given.Element.isNull() && Given.ElementSize > 1 &&
         !isa<IntegerLiteral>(withoutCasts(Given.Bytes));
}

class ByteCountCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const ApiCall &Site : TU.get<RuntimeApi>().calls())
      if (std::optional<Count> Read = countOf(Site, TU))
        Counts.insert({Site.Node, *Read});
    for (const auto &[Node, Given] : Counts)
      if (hasWrongSizeOf(Given, TU.AST) || fillsOneOfMany(Given, TU))
        reportSizeOf(TU, Given);
      else if (lacksUnit(Given) &&
               (isVectorSize(Given, TU) || isScaledInPitch(Given, TU)))
        reportCount(TU, Given);
      else if (const Expr *Symbol = (*Given.Site)[Role::Symbol])
        inspectSymbol(TU, Given, Symbol);
    const MemoryFacts &Facts = TU.get<MemoryFacts>();
    for (const auto &Found : faults(Facts.ApiUses, [&](const ApiUse &Use) {
           return bufferCountedBy(Use);
         }))
      if (Found.isInPlace())
        inspectCopy(TU, Found);
    // A copy of the right size is better evidence than a bound.
    for (const bool ByBound : {false, true})
      for (const Access &Use : Facts.Accesses)
        inspectAllocation(TU, Use, ByBound);
    for (const auto &Found : faults(Facts.Accesses, [&](const Access &Use) {
           return Counts.contains(Use.Site) && Use.overruns() &&
                  !Use.IsGuarded && Use.Pointer.Now.Size != Term() &&
                  !Reported.contains(Use.Site) &&
                  !Reported.contains(Use.Pointer.Target->Origin) &&
                  !isAddressOfHolder(Use.Node);
         }))
      reportOverrun(TU, Found);
  }

  static bool isVectorSize(const Count &Given, Unit &TU) {
    const std::optional<Call> Size =
        Given.Factors.size() == 1 ? callOf(Given.Factors[0]) : std::nullopt;
    const auto Kind = Size && Size->Object && nameOf(Size->Callee) == "size"
                          ? containerOf(asWritten(Size->Object)->getType())
                          : std::nullopt;
    return Kind &&
           ASTContext::hasSameUnqualifiedType(Kind->Element, Given.Element);
  }

  /// Whether a 2D call's pitch is its width times the size of an element.
  static bool isScaledInPitch(const Count &Given, Unit &TU) {
    return (*Given.Site)[Role::Width] &&
           llvm::any_of(Given.Site->Arguments, [&](const Expr *Other) {
             Count Pitch{Given.Site, Other};
             addFactors(Other, TU, Pitch);
             return Pitch.SizeOf && Pitch.Factors.size() == 1 &&
                    Given.Factors.size() == 1 &&
                    TU.quote(Pitch.Factors[0]) == TU.quote(Given.Factors[0]);
           });
  }

  void inspectSymbol(Unit &TU, const Count &Given, const Expr *Symbol) {
    const std::optional<int64_t> Room =
        isDeviceVariable(variableOf(Symbol))
            ? sizeOf(asWritten(Symbol)->getType(), TU.AST)
            : std::nullopt;
    const std::optional<int64_t> Bytes = constantOf(Given.Bytes, TU);
    if (Room && Bytes > Room)
      report(Given.Bytes,
             formatv(
                 "{0} goes past the end of {1}: {2} bytes, where there are {3}",
                 Given.Site->Api->Name, TU.quote(Symbol), *Bytes, *Room));
  }

  /// The operand that has as many elements as a call is given bytes.
  const Reading *bufferCountedBy(const ApiUse &Use) const {
    const auto *const Copy = Counts.find(Use.Site.Node);
    const Reading *Bytes = Use[Role::Bytes];
    if (Copy == Counts.end() || !lacksUnit(Copy->second) || !Bytes ||
        !Bytes->Number || Bytes->IsInBytes ||
        restsOnSizeOf(Copy->second.Bytes) || Bytes->Number == Term() ||
        Bytes->Number == Term(Copy->second.ElementSize))
      return nullptr;
    for (const Reading *Each : {Use[Role::Destination], Use[Role::Source]})
      if (Each && Each->Target && Each->Number == Term() &&
          (!Each->is(Memory::Kind::Allocation) || Each->Target->IsSizedByType ||
           Each->Target->Allocator >= Family::New) &&
          *Bytes->Number * Copy->second.ElementSize == Each->Now.Size)
        return Each;
    return nullptr;
  }

  void inspectCopy(Unit &TU, const Fault<ApiUse> &Found) {
    const Count &Given = Counts.find(Found.Seen.Site.Node)->second;
    const Memory &Buffer = *bufferCountedBy(Found.Seen)->Target;
    // Two constants may match by chance, unless they are the same one.
    const Stmt *Sized = Buffer.Variable && Buffer.Is == Memory::Kind::Object
                            ? nullptr
                            : Buffer.Origin;
    const TokenSpan Declared =
        TU.Raw.in(Sized             ? Sized->getSourceRange()
                  : Buffer.Variable ? Buffer.Variable->getSourceRange()
                                    : SourceRange());
    const auto *const Made = Counts.find(Buffer.Origin);
    const bool IsSameCount =
        !Found.Seen[Role::Bytes]->Number->constant() || Found.Seen.Context ||
        (Made != Counts.end() && Made->second.Factors == Given.Factors) ||
        llvm::any_of(Declared, [&](const RawToken &Token) {
          return Token.is(TU.text(asWritten(Given.Bytes)->getSourceRange()));
        });
    reportCount(TU, Given, IsSameCount,
                traceCalls(TU, Found.Seen, Found.Where));
  }

  /// Finds the allocations that later code shows to be sized in elements.
  void inspectAllocation(Unit &TU, const Access &Use, bool ByBound) {
    const std::optional<Term> &Size = Use.Pointer.Now.Size;
    const auto *const Made = Counts.find(Use.Pointer.Target->Origin);
    if (!Size || Size == Term() || Use.Pointer.Number != Term() ||
        Made == Counts.end() || !lacksUnit(Made->second))
      return;
    if (!ByBound) {
      // Other callers of a helper may give it bytes.
      if (Use.Bytes == *Size * Made->second.ElementSize &&
          !Use.Pointer.Target->IsSizedByType)
        reportCount(
            TU, Made->second,
            !Use.Pointer.Target->Context ||
                !isa_and_nonnull<ParmVarDecl>(variableOf(Made->second.Bytes)));
      return;
    }
    const Expr *Bound = Use.Agent == Access::By::Device
                            ? boundAtLaunch(Use.Use, Use.Site, TU)
                            : boundOfIndex(Use.Node, TU);
    if (!Bound || !variableOf(Bound) ||
        variableOf(Bound) != variableOf(withoutCasts(Made->second.Bytes)))
      return;
    // One value is both a size and a count, and either use may be the wrong
    // one.
    if (!Use.Pointer.Target->IsSizedByType)
      return reportCount(TU, Made->second, false);
    Editor Edits(TU, "divide by the size of an element");
    report(Bound, formatv("{0} counts bytes, but serves here as the number of "
                          "elements of {1}",
                          TU.quote(Bound), TU.quote(pointerIn(Use.Node))))
        .notes(trace(TU, Use.Pointer))
        .fix(Edits
                 .insertAfter(Bound->getSourceRange(),
                              " / " + sizeOfElement(Edits, Made->second))
                 .guess()
                 .finish());
  }

  static std::string sizeOfElement(Editor &Edits, const Count &Given) {
    return "sizeof(" + typeNameIn(Edits, Given.Element, Given.Typed) + ")";
  }

  void reportCount(Unit &TU, const Count &Given, bool IsCertain = true,
                   const Evidence &Facts = {}) {
    if (!Reported.insert(Given.Site->Node).second)
      return;
    Editor Edits(TU, "multiply by the size of an element");
    const auto *Binary = dyn_cast<BinaryOperator>(asWritten(Given.Bytes));
    const bool IsFactor = isPostfixOperand(Given.Bytes) ||
                          (Binary && Binary->getOpcode() == BO_Mul);
    Edits.replace(Given.Bytes->getSourceRange(),
                  formatv(IsFactor ? "{0} * {1}" : "({0}) * {1}",
                          Edits.keep(Given.Bytes), sizeOfElement(Edits, Given))
                      .str());
    if (!IsCertain)
      Edits.guess();
    report(
        Given.Bytes,
        formatv(
            "{0} counts elements, but {1} takes bytes, and each '{2}' has {3}",
            TU.quote(Given.Bytes), Given.Site->Api->Name,
            TU.spell(Given.Element), Given.ElementSize))
        .notes(Facts)
        .fix(Edits.finish());
  }

  /// The count that the call's device memory was allocated with.
  const Count *allocationFor(const Count &Copy, Unit &TU) const {
    for (const Access &Use : TU.get<MemoryFacts>().Accesses)
      if (Use.Site == Copy.Site->Node && Use.Pointer.Number == Term())
        if (const auto *const Made = Counts.find(Use.Pointer.Target->Origin);
            Made != Counts.end() && Made->second.SizeOf &&
            !hasWrongSizeOf(Made->second, TU.AST) &&
            holdsAt(Made->second.Bytes, Copy.Site->Node, TU))
          return &Made->second;
    return nullptr;
  }

  /// A pointer may be as large as one element, but not as a whole array.
  bool fillsOneOfMany(const Count &Given, Unit &TU) const {
    const ApiCall &Site = *Given.Site;
    if (!Given.SizeOf || Given.SizeOf->isArgumentType() ||
        !Given.Factors.empty() || !isSizeOfPointerToElement(Given) ||
        kindSaysDevice(Site, Role::Destination, TU.AST) != true ||
        !Site[Role::Source] || addressedBy(Site[Role::Source]))
      return false;
    const Count *Made = allocationFor(Given, TU);
    return Made && !Made->Factors.empty();
  }

  void reportSizeOf(Unit &TU, const Count &Given) {
    Reported.insert(Given.Site->Node);
    const QualType Taken = Given.SizeOf->getTypeOfArgument();
    Editor Edits(TU, "use the size of the elements");
    for (const auto &[Node, Other] : Counts)
      if (Other.SizeOf == Given.SizeOf &&
          Other.ElementSize != Given.ElementSize)
        Edits.decline(Node->getBeginLoc(), "the same size is also used here");
    const bool IsWholeArray =
        Given.Factors.empty() && !Given.SizeOf->isArgumentType() &&
        Taken->isPointerType() && Given.Element->isScalarType();
    if (!IsWholeArray)
      Edits.replace(Given.SizeOf->getSourceRange(),
                    sizeOfElement(Edits, Given));
    else if (const Count *Made = allocationFor(Given, TU))
      Edits.replace(Given.Bytes->getSourceRange(), Edits.text(Made->Bytes))
          .guess();
    else
      Edits.decline(Given.Bytes->getBeginLoc(),
                    "the number of elements is not known here");
    report(Given.Bytes,
           formatv("{0} is the size of {1}, but {2} works on '{3}' here, so it "
                   "gets the wrong number of bytes",
                   TU.quote(Given.SizeOf),
                   Taken->isPointerType() ? "a pointer"
                                          : "'" + TU.spell(Taken) + "'",
                   Given.Site->Api->Name, TU.spell(Given.Element)))
        .fix(Edits.finish());
  }

  void reportOverrun(Unit &TU, const Fault<Access> &Found) {
    const Access &Use = Found.Seen;
    const auto Bytes = Use.Bytes->constant();
    const auto Room = (*Use.Pointer.Now.Size - *Use.Pointer.Number).constant();
    Report &Entry =
        report(Found.Where,
               formatv("{0} {1} past the end of {2}{3}",
                       Counts.find(Use.Site)->second.Site->Api->Name,
                       Use.Writes ? "writes" : "reads", TU.quote(Use.Node),
                       Bytes && Room
                           ? formatv(": {0} bytes, where there are {1}", *Bytes,
                                     *Room)
                                 .str()
                           : ""))
            .notes(trace(TU, Found, Use.Pointer));
    const Count &Given = Counts.find(Use.Site)->second;
    if (!Found.isInPlace() || !Given.SizeOf || Given.Element.isNull())
      return;
    // Only a wrong type says which of the two sizes is the mistake.
    const int64_t Taken =
        sizeOf(Given.SizeOf->getTypeOfArgument(), TU.AST).value_or(0);
    if (*Use.Bytes * Given.ElementSize != *Use.Pointer.Now.Size * Taken)
      return;
    Editor Edits(TU, "use the size of the elements");
    Entry.fix(Edits
                  .replace(Given.SizeOf->getSourceRange(),
                           sizeOfElement(Edits, Given))
                  .guess()
                  .finish());
  }

  llvm::MapVector<const Expr *, Count> Counts;
  llvm::SmallPtrSet<const Expr *, 8> Reported;
};

} // namespace

extern const Rule ByteCount{
    "cuda-byte-count", Enabled::ByDefault, Fixes::Safe,
    "A size in bytes is a count of elements, or is of the wrong thing.",
    make<ByteCountCheck>};

} // namespace clang::cudatidy
