#include "checks/analysis/kernel/Kernels.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/values/Values.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

bool hasAtomicAdd(QualType Type) {
  const auto *Basic = Type->getAs<BuiltinType>();
  return Basic && llvm::is_contained({BuiltinType::Int, BuiltinType::UInt,
                                      BuiltinType::ULongLong,
                                      BuiltinType::Float, BuiltinType::Double},
                                     Basic->getKind());
}

/// Whether each thread plainly means to add its own share, and nothing in the
/// kernel reads or sets the running sum.
bool isPlainSum(const KernelFault &Seen) {
  using kernel::Access;
  const kernel::Model &Kernel = Seen.Code->Kernel;
  const Access *Update = nullptr;
  // Each update has a read of its own.
  int OtherUses = 0;
  for (const Access &Each : Kernel.Accesses) {
    if (Each.At == Seen.At)
      Update = &Each;
    if (Each.Buffer == Seen.Buffer && !Kernel.Buffers[Each.Buffer].isShared())
      OtherUses +=
          (Each.How <= Access::Use::Write) - (Each.How == Access::Use::Update);
  }
  return OtherUses == 0 &&
         (Kernel.restsOn(Update->Value, Coordinate::Of::Thread) ||
          Kernel.restsOn(Update->Value, Coordinate::Of::Block));
}

Claim makeAtomic(Unit &TU, const KernelFault &Seen) {
  Editor Edits(TU, "use atomicAdd");
  const Expr *Place = Seen.node();
  const auto *Whole = dyn_cast_or_null<Expr>(TU.Code.writtenParent(Place));
  const auto *Sum = dyn_cast_or_null<CompoundAssignOperator>(Whole);
  const auto *Step = dyn_cast_or_null<UnaryOperator>(Whole);
  if (!(Sum && Sum->getOpcode() == BO_AddAssign) &&
      !(Step && Step->isIncrementOp()))
    return Edits.decline(Place->getBeginLoc(), "this is not a plain sum")
        .finish();
  if (Whole->getExprLoc().isMacroID())
    return Edits.decline(Place->getBeginLoc(), "a macro writes this").finish();
  const Stmt *Outer = TU.Code.writtenParent(Whole);
  if (!hasAtomicAdd(Place->getType()) ||
      !runsOnlyOnDevice(TU.Code.function(Place)) ||
      isa_and_nonnull<Expr, ReturnStmt, DeclStmt>(Outer))
    return Edits
        .decline(Place->getBeginLoc(), "atomicAdd cannot stand for this")
        .finish();
  if (!isPlainSum(Seen) ||
      (Sum && Sum->getComputationResultType()->isRealFloatingType() !=
                  Place->getType()->isRealFloatingType()))
    Edits.guess();
  const auto *Pointee = dyn_cast<UnaryOperator>(Place);
  const std::string Address = Pointee && Pointee->getOpcode() == UO_Deref
                                  ? Edits.keep(Pointee->getSubExpr())
                                  : "&" + Edits.keep(Place);
  return Edits
      .replace(Whole->getSourceRange(),
               formatv("{0}({1}, {2})", Edits.function("atomicAdd"), Address,
                       Sum ? Edits.keep(Sum->getRHS()) : "1"))
      .finish();
}

bool drawsRandomNumber(const KernelFault &Seen) {
  const std::optional<Call> Site = callOf(Seen.node());
  return isRandomState(Seen.node()->getType()) ||
         (Site && llvm::any_of(Site->Arguments, [](const Expr *Each) {
            return Each->getType()->isPointerType() &&
                   isRandomState(Each->getType()->getPointeeType());
          }));
}

std::string problemOf(const KernelFault &Seen) {
  if (Seen.Is == FaultKind::ScatteredUpdate)
    return formatv(
        "{0} is updated without an atomic, but {1}, so updates can be lost",
        Seen.buffer(),
        Seen.Other
            ? "other threads reach the same elements through loaded indices"
            : "threads may load the same index");
  const std::string Both = formatv("{0}{1} and {2}", Seen.circumstances(),
                                   Seen.actor(1), Seen.actor(0));
  if (Seen.Is == FaultKind::LostUpdate && drawsRandomNumber(Seen))
    return formatv("{0} draw from the same generator in {1}, so their random "
                   "numbers repeat",
                   Both, Seen.buffer());
  if (Seen.Is == FaultKind::LostUpdate)
    return formatv(
        "{0} update the same element of {1} without an atomic, so one "
        "update can be lost",
        Both, Seen.buffer());
  if (Seen.Is == FaultKind::ConflictingStores)
    return formatv("{0} store different values in the same element of {1}, and "
                   "either may come last",
                   Both, Seen.buffer());
  return formatv(
      "{0} use the same element of {1} while it is changed in place; "
      "write to a second buffer",
      Both, Seen.buffer());
}

/// The formula behind a subscript that is only a name. If threads collide, it
/// is often the line to change.
const Expr *formulaOfIndex(const KernelFault &Seen, const Unit &TU) {
  const auto *Element = dyn_cast<ArraySubscriptExpr>(Seen.node());
  if (!Element || Seen.Is != FaultKind::ConflictingStores)
    return nullptr;
  const Expr *Formula = definingValue(Element->getIdx(), TU);
  return Formula == withoutCasts(Element->getIdx()) ? nullptr : Formula;
}

class DataRaceCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    // A kernel that ignores its threads has one mistake, however much it
    // writes.
    llvm::SmallPtrSet<const FunctionDecl *, 4> Serial;
    for (const KernelFault *Seen : TU.get<Kernels>().faults(
             {FaultKind::LostUpdate, FaultKind::ConflictingStores,
              FaultKind::NeighbourInPlace, FaultKind::ScatteredUpdate})) {
      const bool IsSerial = Seen->Code->Kernel.isSerial();
      if (IsSerial && !Serial.insert(Seen->Code->Function).second)
        continue;
      Report &Entry = report(Seen->node(), problemOf(*Seen));
      if (IsSerial)
        Entry.note(Seen->Code->Function->getLocation(),
                   "the kernel never looks at threadIdx, so every thread does "
                   "all of the work");
      else if (Seen->Other && Seen->other() != Seen->node())
        Entry.note(Seen->other()->getBeginLoc(), "the other access is here");
      if (const Expr *Formula = formulaOfIndex(*Seen, TU))
        Entry.note(Formula->getBeginLoc(), "the index is computed here");
      Entry.notes(Seen->trail(TU)).witness(*Seen);
      if (!IsSerial && (Seen->Is == FaultKind::LostUpdate ||
                        Seen->Is == FaultKind::ScatteredUpdate))
        Entry.fix(makeAtomic(TU, *Seen));
    }
  }
};

} // namespace

extern const Rule DataRace{
    "cuda-data-race",
    Enabled::ByDefault,
    Fixes::Safe,
    "Two threads write one place, and no barrier would help.",
    make<DataRaceCheck>,
    Needs::OnlyWhatItSees};

} // namespace clang::cudatidy
