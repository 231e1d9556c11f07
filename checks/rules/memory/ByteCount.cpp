#include "checks/analysis/memory/facts/ElementCounts.h"
#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/analysis/memory/facts/SidesInUse.h"
#include "checks/analysis/memory/facts/SizedCalls.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/values/IndexBound.h"
#include "checks/rewrite/Placement.h"
#include "checks/rewrite/TypeNames.h"

namespace clang::cudatidy {
namespace {

class ByteCountCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    Sized = &TU.get<SizedCalls>();
    const MemoryFacts &Facts = TU.get<MemoryFacts>();
    for (const Access &Use : Facts.Accesses)
      if (const SizedCall *Made = Sized->find(Use.Pointer.Target->Origin);
          Made && Made->SizeOf && !Made->hasWrongSizeOf() && Use.Site &&
          Use.Pointer.Number == Term())
        Allocations[Use.Site].push_back(Made);
    for (const SizedCall &Given : Sized->all())
      if (Given.hasWrongSizeOf() || fillsOneOfMany(Given, TU))
        reportSizeOf(TU, Given);
      else if (Given.isElementCount(TU))
        reportCount(TU, Given);
      else if (const Expr *Symbol = (*Given.Site)[Role::Symbol])
        inspectSymbol(TU, Given, Symbol);
    for (const auto &Found : faults(Facts.ApiUses, [&](const ApiUse &Use) {
           return bufferCountedBy(Use);
         }))
      if (Found.isInPlace())
        inspectCopy(TU, Found);
    for (const Access &Use : Facts.Accesses)
      if (Use.MayPassEnd)
        PassingEnd.insert(Use.Node);
    // A copy of the right size is better evidence than a bound.
    for (const bool ByBound : {false, true})
      for (const Access &Use : Facts.Accesses)
        inspectAllocation(TU, Use, ByBound);
    inspectCounts(TU);
    inspectPitches(TU);
    for (const ApiCall &Site : TU.get<RuntimeApi>().calls())
      inspectPointerCopy(TU, Site);
    for (const auto &Found : faults(Facts.Accesses, [&](const Access &Use) {
           return isSizedCall(Use) && Use.overruns() && !Use.IsGuarded &&
                  Use.Pointer.Now.Size != Term() &&
                  !Reported.contains(Use.Site) &&
                  !Reported.contains(
                      dyn_cast<Expr>(outermostSite(Use.Site, Use.Context))) &&
                  !Reported.contains(Use.Pointer.Target->Origin) &&
                  !Reported.contains(dyn_cast_or_null<Expr>(
                      outermostSite(Use.Pointer.Target->Origin,
                                    Use.Pointer.Target->Context))) &&
                  !isAddressOfHolder(Use.Node);
         }))
      reportOverrun(TU, Found);
  }

  bool isSizedCall(const Access &Use) const {
    const std::optional<Call> Site = callOf(Use.Site);
    const ApiFunction *Row = Site ? libraryRowOf(Site->Callee) : nullptr;
    if (Row && (Use.isElsewhere() || Row->position(Role::Count) >= 0))
      return Row->isCuda() || Row->Of == Library::Driver;
    return Sized->find(Use.Site) != nullptr;
  }

  /// The runtime takes a pitch of zero for the width.
  void inspectPitches(Unit &TU) {
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().RowSpacings, [&](const RowSpacing &Use) {
           return Use.isShort() && Use.Step != Term() && !Use.IsGuarded &&
                  Sized->find(Use.Site);
         }))
      if (Reported.insert(Found.Seen.Site).second)
        report(Found.Where,
               formatv("the pitch {0} is less than the width {1}, so {2} "
                       "fails; both are in bytes",
                       TU.quote(Found.Seen.Node), TU.quote(Found.Seen.Extent),
                       Sized->find(Found.Seen.Site)->Site->Api->Name))
            .notes(traceCalls(TU, Found.Seen, Found.Where));
  }

  /// In a CUDA call, the `&` is cuda-pointer-indirection's.
  void inspectPointerCopy(Unit &TU, const ApiCall &Site) {
    if (Site.Api->Of != Library::C || !Site[Role::Source] ||
        !Site[Role::Destination] || !Site[Role::Bytes])
      return;
    const Expr *Pointer = addressedBy(Site[Role::Source]);
    const int64_t Bytes = constantOf(Site[Role::Bytes], TU).value_or(0);
    // An integer variable may take the low bits on purpose.
    if (Pointer && Pointer->getType()->isPointerType() && Bytes > 0 &&
        Bytes < sizeOf(Pointer->getType(), TU.AST) &&
        !addressedBy(Site[Role::Destination]))
      report(Site[Role::Bytes],
             formatv("{0} copies only {1} bytes of the pointer {2}",
                     Site.Api->Name, Bytes, TU.quote(Pointer)));
  }

  void inspectSymbol(Unit &TU, const SizedCall &Given, const Expr *Symbol) {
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
    const SizedCall *Copy = Sized->find(Use.Site.Node);
    const Reading *Bytes = Use[Role::Bytes];
    if (!Copy || !Copy->lacksUnit() || !Bytes || !Bytes->Number ||
        Bytes->IsInBytes || restsOnSizeOf(Copy->Bytes) ||
        Bytes->Number == Term() || Bytes->Number == Term(Copy->ElementSize))
      return nullptr;
    for (const Reading *Each : {Use[Role::Destination], Use[Role::Source]})
      if (Each && Each->Target && Each->Number == Term() &&
          (!Each->is(Memory::Kind::Allocation) || Each->Target->IsSizedByType ||
           Each->Target->Allocator >= Family::New) &&
          *Bytes->Number * Copy->ElementSize == Each->Now.Size)
        return Each;
    return nullptr;
  }

  void inspectCopy(Unit &TU, const Fault<ApiUse> &Found) {
    const SizedCall &Given = *Sized->find(Found.Seen.Site.Node);
    const Memory &Buffer = *bufferCountedBy(Found.Seen)->Target;
    // Two constants may match by chance, unless they are the same one. A macro
    // leaves only its token to show that.
    const TokenSpan Declared = TU.Raw.in(
        Buffer.Variable && (Buffer.Is == Memory::Kind::Object || !Buffer.Origin)
            ? Buffer.Variable->getSourceRange()
        : Buffer.Origin ? Buffer.Origin->getSourceRange()
                        : SourceRange());
    const SizedCall *Made = Sized->find(Buffer.Origin);
    const bool IsSameCount =
        !Found.Seen[Role::Bytes]->Number->constant() || Found.Seen.Context ||
        (Made && Made->Factors == Given.Factors) ||
        llvm::any_of(Declared, [&](const RawToken &Token) {
          return Token.is(TU.text(asWritten(Given.Bytes)->getSourceRange()));
        });
    reportCount(TU, Given, IsSameCount,
                traceCalls(TU, Found.Seen, Found.Where));
  }

  /// Finds the allocations that later code shows to be sized in elements.
  void inspectAllocation(Unit &TU, const Access &Use, bool ByBound) {
    const std::optional<Term> &Size = Use.Pointer.Now.Size;
    const SizedCall *Made = Sized->find(Use.Pointer.Target->Origin);
    if (!Size || Size == Term() || Use.Pointer.Number != Term() || !Made)
      return;
    const bool IsInBytes = Use.Pointer.Target->IsSizedByType;
    if (!Made->lacksUnit() && !(IsInBytes && Made->ElementSize > 1))
      return;
    if (!ByBound) {
      if (Use.Bytes != *Size * Made->ElementSize || IsInBytes)
        return;
      // Other callers of a helper may give it bytes.
      const Activation *Helper =
          isa_and_nonnull<ParmVarDecl>(variableOf(Made->Bytes))
              ? Use.Pointer.Target->Context
              : nullptr;
      const SizedCall *Outer =
          Helper ? Sized->find(dyn_cast<Expr>(Helper->Site)) : nullptr;
      const bool IsCallers = Outer && Outer->lacksUnit() &&
                             TU.get<Calls>().to(Outer->Site->Callee).size() > 1;
      return reportCount(TU, IsCallers ? *Outer : *Made, !Helper);
    }
    const Expr *Bound = Use.Agent == Access::By::Device
                            ? boundAtLaunch(Use.Use, Use.Site, TU)
                            : boundOfIndex(Use.Node, TU);
    if (!Bound || !PassingEnd.contains(Use.Node) || !variableOf(Bound) ||
        variableOf(Bound) != variableOf(withoutCasts(Made->Bytes)))
      return;
    // One value is both a size and a count, and either use may be the wrong
    // one.
    if (!IsInBytes)
      return reportCount(TU, *Made, false);
    Editor Edits(TU, "divide by the size of an element");
    report(Bound, formatv("{0} counts bytes, but serves here as the number of "
                          "elements of {1}",
                          TU.quote(Bound), TU.quote(pointerIn(Use.Node))))
        .notes(trace(TU, Use.Pointer))
        .fix(Edits
                 .insertAfter(Bound->getSourceRange(),
                              " / " + sizeOfElement(Edits, *Made))
                 .guess()
                 .finish());
  }

  /// Finds the sizes that other code in the unit uses as counts.
  void inspectCounts(Unit &TU) {
    // The callers of a wrapper with the fault need no finding of their own.
    llvm::SmallPtrSet<const FunctionDecl *, 4> Faulty;
    for (SizedCall Given : Sized->all()) {
      const Expr *Node = Given.Site->Node;
      Given.countInnermostElements(TU.AST);
      if (Faulty.contains(Given.Site->Callee->getDefinition()))
        Reported.insert(Node);
      if (const std::optional<Note> Shown =
              Reported.contains(Node) ? std::nullopt : showCount(Given, TU)) {
        if (const VarDecl *Size = Sized->variableForSizes(Given, TU)) {
          Given.Bytes = Size->getInit();
          for (const Expr *Use : TU.Code.references(Size))
            if (const Expr *Other = cast<Expr>(TU.Code.writtenParent(Use));
                Other != Node)
              Reported.insert(Other);
        }
        reportCount(TU, Given, false, {{*Shown}});
      }
      if (Reported.contains(Node) && TU.Code.function(Node))
        Faulty.insert(TU.Code.function(Node));
    }
  }

  static std::string sizeOfElement(Editor &Edits, const SizedCall &Given) {
    return "sizeof(" + typeNameIn(Edits, Given.Element, Given.Typed) + ")";
  }

  void reportCount(Unit &TU, const SizedCall &Given, bool IsCertain = true,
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
  const SizedCall *allocationFor(const SizedCall &Copy, Unit &TU) const {
    for (const SizedCall *Made : Allocations.lookup(Copy.Site->Node))
      if (holdsAt(Made->Bytes, Copy.Site->Node, TU))
        return Made;
    return nullptr;
  }

  /// A pointer may be as large as one element, but not as a whole array.
  bool fillsOneOfMany(const SizedCall &Given, Unit &TU) const {
    const ApiCall &Site = *Given.Site;
    if (!Given.isOfOne() || Given.SizeOf->isArgumentType() ||
        !Given.measuresPointerToElement() ||
        kindSaysDevice(Site, Role::Destination, TU.AST) != true ||
        !Site[Role::Source] || addressedBy(Site[Role::Source]))
      return false;
    const SizedCall *Made = allocationFor(Given, TU);
    return Made && !Made->Factors.empty();
  }

  void reportSizeOf(Unit &TU, const SizedCall &Given) {
    Reported.insert(Given.Site->Node);
    const QualType Taken = Given.measured();
    Editor Edits(TU, "use the size of the elements");
    for (const SizedCall *Other : Sized->sharing(Given.SizeOf))
      if (Other->ElementSize != Given.ElementSize)
        Edits.decline(Other->Site->Node->getBeginLoc(),
                      "the same size is also used here");
    const bool IsWholeArray =
        Given.isOfOne() && !Given.SizeOf->isArgumentType() &&
        Taken->isPointerType() && Given.Element->isScalarType();
    if (!IsWholeArray)
      Edits.replace(Given.SizeOf->getSourceRange(),
                    sizeOfElement(Edits, Given));
    else if (const SizedCall *Made = allocationFor(Given, TU))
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
                       libraryRowOf(callOf(Use.Site)->Callee)->Name,
                       Use.Writes ? "writes" : "reads", TU.quote(Use.Node),
                       Bytes && Room
                           ? formatv(": {0} bytes, where there are {1}", *Bytes,
                                     *Room)
                                 .str()
                           : ""))
            .notes(trace(TU, Found, Use.Pointer));
    if (!Found.isInPlace() || !Sized->find(Use.Site))
      return;
    const SizedCall &Given = *Sized->find(Use.Site);
    if (!Given.SizeOf || Given.Element.isNull())
      return;
    // Only a wrong type says which of the two sizes is the mistake.
    if (*Use.Bytes * Given.ElementSize !=
        *Use.Pointer.Now.Size * Given.MeasuredSize)
      return;
    Editor Edits(TU, "use the size of the elements");
    Entry.fix(Edits
                  .replace(Given.SizeOf->getSourceRange(),
                           sizeOfElement(Edits, Given))
                  .guess()
                  .finish());
  }

  SizedCalls *Sized = nullptr;
  /// For each call, the rightly sized allocations of its operands.
  llvm::DenseMap<const Expr *, SmallVector<const SizedCall *, 2>> Allocations;
  llvm::SmallPtrSet<const Expr *, 8> Reported;
  llvm::SmallPtrSet<const Expr *, 8> PassingEnd;
};

} // namespace

extern const Rule ByteCount{
    "cuda-byte-count", Enabled::ByDefault, Fixes::Safe,
    "A size in bytes is a count of elements, or is of the wrong thing.",
    make<ByteCountCheck>};

} // namespace clang::cudatidy
