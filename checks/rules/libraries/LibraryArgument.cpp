#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/Elements.h"

namespace clang::cudatidy {
namespace {

const ApiFunction *rowAt(const Expr *Node) {
  const std::optional<Call> Site = callOf(Node);
  const ApiFunction *Row = Site ? libraryRowOf(Site->Callee) : nullptr;
  return Row && Row->Of >= Library::Cublas ? Row : nullptr;
}

/// The name of the function, if it is one of the libraries of this check.
std::string functionOf(const Access &Use) {
  const std::optional<Call> Site = callOf(Use.Site);
  if (!Site || Use.Agent != Access::By::Transfer || Use.IsGuarded)
    return "";
  if (const std::optional<CubCall> Algorithm = cubCallOf(*Site))
    return Algorithm->name();
  return rowAt(Use.Site) ? rowAt(Use.Site)->Name : "";
}

/// The role of the argument, and the cudaDataType that follows it, if one does.
std::pair<Role, const Expr *> roleOf(const Access &Use) {
  const ApiFunction *Row = rowAt(Use.Site);
  if (!Row)
    return {Role::Other, nullptr};
  const Call Site = *callOf(Use.Site);
  const size_t Index =
      llvm::find(Site.Arguments, Use.Node) - Site.Arguments.begin();
  const bool HasType =
      Index + 1 < Row->Roles.size() && Row->Roles[Index + 1] == Role::Type;
  return {Index < Row->Roles.size() ? Row->Roles[Index] : Role::Other,
          HasType ? Site.Arguments[Index + 1] : nullptr};
}

std::string whyMisplaced(const Access &Use) {
  const bool OnHost = Use.Expected == Side::Host;
  const std::string Name = functionOf(Use);
  switch (roleOf(Use).first) {
  case Role::Factor:
  case Role::Answer:
    return formatv("the handle's pointer mode has {0} use it on the {1}", Name,
                   OnHost ? "host" : "GPU");
  case Role::Generated:
    return formatv("this generator has {0} run on the {1}", Name,
                   OnHost ? "host" : "GPU");
  default:
    return rowAt(Use.Site) && rowAt(Use.Site)->Does == Effect::Copy
               ? Name + " takes it for device memory"
               : Name + " runs on the GPU, which cannot reach it";
  }
}

/// Whether other code casts a pointer in the same way, as for scratch memory.
bool isAlsoUsedAs(StringRef Format, const Access &Use, const Unit &TU) {
  const ValueDecl *Pointer = variableOf(withoutCasts(Use.Node));
  return Pointer &&
         llvm::any_of(TU.Code.references(Pointer), [&](const Expr *Other) {
           const auto *Cast =
               dyn_cast_or_null<ExplicitCastExpr>(TU.Code.writtenParent(Other));
           return Cast && formatNameOf(pointeeOf(Cast->getType())) == Format &&
                  !rowAt(dyn_cast_or_null<Expr>(TU.Code.writtenParent(Cast)));
         });
}

/// The format that a call reads, if the memory has another.
StringRef mistakenFormat(const Access &Use, const Unit &TU) {
  const ApiFunction *Row = rowAt(Use.Site);
  // A flag may pick the routine that fits, and a copy does not look at its
  // bits.
  if (!Row || Row->Does != Effect::Compute || Use.IsBlind || Use.IsGuarded ||
      (Row->position(Role::Factor) < 0 && Row->position(Role::Answer) < 0 &&
       Row->Of == Library::Cublas) ||
      llvm::any_of(Use.Path.facts(), [](const PathCondition::Fact *Each) {
        return Each->IsFlag;
      }))
    return "";
  StringRef Taken = formatNameOf(pointeeOf(Use.Node->getType()));
  if (const Expr *Type = roleOf(Use).second)
    if (const auto Format = formatOfDataType(constantOf(Type, TU).value_or(-1)))
      Taken = Format->Name;
  const StringRef Held =
      formatNameOf(pointeeOf(withoutCasts(Use.Node)->getType()));
  return Held.empty() || Held == Taken || isAlsoUsedAs(Taken, Use, TU) ? ""
                                                                       : Taken;
}

std::string whyTooSmall(const Access &Use) {
  const auto Bytes = Use.Bytes->constant();
  const auto Room = (*Use.Pointer.Now.Size - *Use.Pointer.Number).constant();
  return Bytes && Room ? formatv(": it needs {0} bytes, where there are {1}",
                                 *Bytes, *Room)
                             .str()
                       : "";
}

class LibraryArgumentCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    const MemoryFacts &Facts = TU.get<MemoryFacts>();
    for (const auto &Found : faults(Facts.Accesses, [&](const Access &Use) {
           return Use.isMisplaced() && !functionOf(Use).empty() &&
                  !(Facts.DeviceReadsHostMemory &&
                    Use.Expected == Side::Device);
         }))
      report(Found.Where,
             formatv("{0} points to {1}, but {2}", TU.quote(Found.Seen.Node),
                     describe(Found.Seen.Pointer.space()),
                     whyMisplaced(Found.Seen)))
          .notes(trace(TU, Found, Found.Seen.Pointer));
    for (const auto &Found : faults(Facts.Accesses, [&](const Access &Use) {
           return !mistakenFormat(Use, TU).empty();
         })) {
      const Expr *Pointer = withoutCasts(Found.Seen.Node);
      report(
          Found.Where,
          formatv("{0} points to '{1}', but {2} takes its bits for {3}",
                  TU.quote(Pointer),
                  TU.spell(pointeeOf(Pointer->getType()).getUnqualifiedType()),
                  functionOf(Found.Seen), mistakenFormat(Found.Seen, TU)))
          .notes(traceCalls(TU, Found.Seen, Found.Where));
    }
    llvm::SmallPtrSet<const Expr *, 4> Rejected;
    for (const auto &Found :
         faults(Facts.RowSpacings, [](const RowSpacing &Use) {
           return Use.isShort() && !Use.IsGuarded && rowAt(Use.Site);
         })) {
      Rejected.insert(Found.Seen.Site);
      report(
          Found.Where,
          formatv(
              "the leading dimension {0} is less than the {1} rows of its "
              "matrix, so {2} fails; cuBLAS stores a matrix column by column",
              TU.quote(Found.Seen.Node), TU.quote(Found.Seen.Extent),
              rowAt(Found.Seen.Site)->Name))
          .notes(traceCalls(TU, Found.Seen, Found.Where));
    }
    for (const auto &Found : faults(Facts.Accesses, [&](const Access &Use) {
           return Use.overruns() && Use.Pointer.Now.Size != Term() &&
                  !Rejected.contains(Use.Site) && !functionOf(Use).empty();
         }))
      report(Found.Where,
             formatv("with these sizes, {0} goes past the end of {1}{2}",
                     functionOf(Found.Seen), TU.quote(Found.Seen.Node),
                     whyTooSmall(Found.Seen)))
          .notes(trace(TU, Found, Found.Seen.Pointer));
  }
};

} // namespace

extern const Rule LibraryArgument{
    "cuda-library-argument", Enabled::ByDefault, Fixes::None,
    "CUB, cuBLAS, cuFFT or cuRAND gets memory of the wrong side, type or size.",
    make<LibraryArgumentCheck>};

} // namespace clang::cudatidy
