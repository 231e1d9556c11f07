#include "checks/analysis/memory/facts/Directions.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

/// The side that the kind puts an operand on, if that points to known memory.
static Side claimedSide(const ApiUse &Copy, Role Operand, const Unit &TU) {
  const auto OnDevice = kindSaysDevice(Copy.Site, Operand, TU.AST);
  if (!OnDevice || !Copy.Site[Operand] || !Copy[Operand] ||
      !Copy[Operand]->Target || isAddressOfHolder(Copy.Site[Operand]))
    return Side::Unknown;
  return *OnDevice ? Side::Device : Side::Host;
}

static Side opposite(Side Of) {
  return Of == Side::Host ? Side::Device : Side::Host;
}

std::optional<Misplaced> misplacedByUse(const ApiUse &Copy, Unit &TU) {
  SmallVector<Misplaced, 2> Found;
  for (const Role Operand : {Role::Destination, Role::Source})
    if (const Side Said = claimedSide(Copy, Operand, TU);
        Said != Side::Unknown &&
        llvm::is_contained({Space::Unknown, Space::Pinned},
                           Copy[Operand]->space()) &&
        (Said == Side::Device || Copy[Operand]->space() == Space::Unknown))
      if (const Access *Use = TU.get<SidesInUse>().onlyOn(
              opposite(Said), Copy[Operand]->Target, Copy))
        Found.push_back({Operand, {Use}});
  if (Found.size() == 2 &&
      sideOf(*Found[0].Shown[0]) != sideOf(*Found[1].Shown[0]))
    return Misplaced{Role::Destination, {Found[0].Shown[0], Found[1].Shown[0]}};
  // Pinned memory may stand for the device's, so the host's use is not enough.
  for (Misplaced &Each : Found)
    if (const SidesInUse &Uses = TU.get<SidesInUse>();
        sideOf(*Each.Shown[0]) == Side::Device && !Uses.mayShareMemory())
      if (const Access *Other =
              Uses.copyOnDevice(Copy[Each.Operand]->Target, Copy)) {
        Each.Shown.push_back(Other);
        return Each;
      }
  return std::nullopt;
}

bool copiesOntoItself(const ApiUse &Copy, const Unit &TU) {
  const Side From = claimedSide(Copy, Role::Source, TU);
  if (From == Side::Unknown ||
      claimedSide(Copy, Role::Destination, TU) != opposite(From))
    return false;
  // Where the sides share memory, both pointers may be one by design, and a
  // helper then skips the copy.
  const auto *Outermost =
      dyn_cast<Expr>(outermostSite(Copy.Node, Copy.Context));
  const Reading &Source = *Copy[Role::Source];
  return Source.space() == Space::Unknown &&
         Source.Target == Copy[Role::Destination]->Target && Source.Number &&
         Source.Number == Copy[Role::Destination]->Number && Outermost &&
         happenTogether(Copy, {Outermost}, TU);
}

/// Whether the value that a variable starts with holds no data.
static bool makesBlank(const Expr *Value) {
  Value = withoutCasts(Value);
  if (const auto *New = dyn_cast<CXXNewExpr>(Value))
    return !New->hasInitializer() && New->getNumPlacementArgs() == 0;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Value))
    return containerOf(Made->getType()) && Made->getNumArgs() > 0 &&
           Made->getArg(0)->getType()->isIntegerType() &&
           llvm::all_of(llvm::drop_begin(Made->arguments()),
                        llvm::IsaPred<CXXDefaultArgExpr>);
  const std::optional<Call> Site = callOf(Value);
  const ApiFunction *Row = Site ? libraryRowOf(Site->Callee) : nullptr;
  return Row && Row->Does == Effect::Allocate;
}

/// Whether nothing can have put data into a copy's source. Code that is not
/// seen makes no access, so this must be the first mention of a local variable.
static bool hasBlankSource(const ApiUse &Copy, Unit &TU) {
  if (Copy[Role::Source]->Now.IsFresh)
    return true;
  const Expr *Source = withoutCasts(Copy.Site[Role::Source]);
  if (const Expr *Object = objectBehind(Source))
    Source = Object;
  const auto *Local = dyn_cast_or_null<VarDecl>(variableOf(Source));
  return Local && Local->isLocalVarDecl() && Local->hasLocalStorage() &&
         (!Local->hasInit() || makesBlank(Local->getInit())) &&
         llvm::all_of(TU.Code.references(Local), [&](const Expr *Use) {
           const Stmt *Parent = TU.Code.writtenParent(Use);
           const auto *Store = dyn_cast_or_null<BinaryOperator>(Parent);
           return Use == Source ||
                  isa_and_nonnull<UnaryExprOrTypeTraitExpr>(Parent) ||
                  (Store && Store->getOpcode() == BO_Assign &&
                   makesBlank(Store->getRHS())) ||
                  TU.Sources.isBeforeInTranslationUnit(Source->getBeginLoc(),
                                                       Use->getBeginLoc());
         });
}

const Access *resultLostBy(const ApiUse &Copy, Unit &TU) {
  if (claimedSide(Copy, Role::Source, TU) != Side::Host ||
      claimedSide(Copy, Role::Destination, TU) != Side::Device ||
      !hasBlankSource(Copy, TU))
    return nullptr;
  auto IsThis = [&](const Access *Use) {
    return Use->Site == Copy.Node && Use->Context == Copy.Context;
  };
  const SidesInUse &Uses = TU.get<SidesInUse>();
  const auto OfSource = Uses.of(Copy[Role::Source]->Target);
  const auto Before =
      Uses.of(Copy[Role::Destination]->Target).take_until(IsThis);
  if (OfSource.size() < 2 || !IsThis(OfSource[0]) ||
      sideOf(*OfSource[1]) != Side::Host || !OfSource[1]->Reads)
    return nullptr;
  // A kernel that updates memory has an event for the read and for the write.
  for (const Access *Use : llvm::reverse(Before)) {
    if (sideOf(*Use) != Side::Device || Use->Site != Before.back()->Site)
      break;
    if (Use->Writes && happenTogether(*Use, Copy, TU))
      return Use;
  }
  return nullptr;
}

namespace {
/// What happens to one operand of a copy just before it and just after.
struct History {
  bool WasWritten = false;
  /// Nothing has read what was last written.
  bool HoldsResult = false;
  bool IsReadNext = false;
};
} // namespace

static History historyOf(const ApiUse &Copy, Role Operand,
                         const MemoryFacts &Facts) {
  const Memory *Target = Copy[Operand]->Target;
  // A vector, and what comes from outside the function, holds something.
  const auto *Variable = dyn_cast_or_null<VarDecl>(Target->Variable);
  History Seen{
      Target->Is == Memory::Kind::Elements || Target->Holder ||
      (Target->Is != Memory::Kind::Allocation &&
       (!Variable || Variable->hasInit() || !Variable->isLocalVarDecl()))};
  bool IsPast = false;
  for (const Access &Use : Facts.Accesses) {
    if (Use.Pointer.Target != Target)
      continue;
    if (Use.Site == Copy.Site.Node) {
      IsPast = true;
    } else if (IsPast) {
      Seen.IsReadNext = Use.Reads || !Use.Writes;
      break;
    } else {
      Seen.HoldsResult = Use.Writes || !Use.Reads;
      Seen.WasWritten |= Seen.HoldsResult;
    }
  }
  return Seen;
}

std::optional<bool> areOperandsSwapped(const ApiUse &Copy,
                                       const MemoryFacts &Facts) {
  const QualType Read =
      pointeeOf(withoutCasts(Copy.Site[Role::Source])->getType());
  if ((!Read.isNull() && Read.isConstQualified()) ||
      (Copy[Role::Source]->space() != Space::Unknown &&
       Copy[Role::Destination]->space() == Copy[Role::Source]->space()))
    return false;
  const History To = historyOf(Copy, Role::Destination, Facts);
  const History From = historyOf(Copy, Role::Source, Facts);
  auto Fit = [](const History &Giver, const History &Taker) {
    return Giver.HoldsResult + Giver.WasWritten + Taker.IsReadNext;
  };
  if (Fit(From, To) == Fit(To, From))
    return std::nullopt;
  return Fit(To, From) > Fit(From, To);
}

} // namespace clang::cudatidy
