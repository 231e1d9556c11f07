#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/core/Check.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy {
namespace {

/// Whether a call asks for a size that nothing is left to use.
bool isOnlyQuery(const CubUse &Use, const Unit &TU) {
  const auto *Size =
      dyn_cast_or_null<VarDecl>(variableOf(Use.Site.Arguments[1]));
  if (!Use.Arguments[0].isNull() || !Size || !Size->isLocalVarDecl() ||
      !Size->hasLocalStorage() || Size->getType()->isReferenceType() ||
      Size->getDeclContext() != TU.Code.function(Use.Node))
    return false;
  // With no data either, only the status can be wanted.
  if (Use.Arguments.size() > 2 && Use.Arguments[2].isNull())
    return false;
  const ArrayRef<const Expr *> Uses = TU.Code.references(Size);
  const auto Earlier = callOf(Use.SizedBy);
  const ValueDecl *Storage = variableOf(withoutCasts(Use.Site.Arguments[0]));
  // A loop may run one call for both purposes.
  if (Uses.back() != asWritten(Use.Site.Arguments[1]) ||
      Use.SizedBy == Use.Node)
    return false;
  return Uses.size() == 1 ? !Storage || TU.Code.references(Storage).size() == 1
                          : Earlier && Earlier->Callee == Use.Site.Callee;
}

/// A sort needs room for its keys, which the other algorithms do not.
bool isSizedForLess(const CubUse &Use) {
  const std::optional<Call> Query = callOf(Use.SizedBy);
  return Query && !Use.Arguments[0].isNull() &&
         Use.Site.family().ends_with("Sort") &&
         llvm::is_contained({"DeviceReduce", "DeviceScan", "DeviceSelect"},
                            cubCallOf(*Query)->family());
}

bool isTooSmall(const CubUse &Use) {
  const Reading &Storage = Use.Arguments[0];
  return Storage.Target && Storage.Now.Size && Use.Size &&
         Use.Size->exceeds(*Storage.Now.Size - *Storage.Number);
}

class CubTempStorageCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    const std::vector<CubUse> &All = TU.get<MemoryFacts>().CubUses;
    for (const auto &Found :
         faults(All, [&](const CubUse &Use) { return isOnlyQuery(Use, TU); }))
      report(Found.Where,
             formatv("{0} has no storage here, so it only stores the size that "
                     "it needs; "
                     "allocate that much, and call it again with it",
                     Found.Seen.Site.name()));
    for (const auto &Found : faults(All, isSizedForLess))
      report(
          Found.Where,
          formatv(
              "{0} is given storage that was sized for {1}, which needs less",
              Found.Seen.Site.name(),
              cubCallOf(*callOf(Found.Seen.SizedBy))->name()))
          .note(Found.Seen.SizedBy->getBeginLoc(),
                "the size comes from this call");
    for (const auto &Found : faults(All, isTooSmall))
      report(Found.Where, formatv("{0} has fewer bytes than {1} says",
                                  TU.quote(Found.Seen.Site.Arguments[0]),
                                  TU.quote(Found.Seen.Site.Arguments[1])))
          .notes(trace(TU, Found, Found.Seen.Arguments[0]));

    for (const Collective &Each : TU.get<Collectives>().All) {
      const auto *Local = dyn_cast_or_null<VarDecl>(
          Each.Storage ? variableOf(Each.Storage) : nullptr);
      // An algorithm that needs no storage has an empty one.
      if (Local && Local->hasLocalStorage() &&
          !Local->getType()->isReferenceType() &&
          !Local->hasAttr<CUDASharedAttr>() &&
          sizeOf(Local->getType(), TU.AST) > 1)
        report(Local->getLocation(),
               formatv("each thread has its own {0}, but cub::{1} needs one in "
                       "shared memory for all its threads",
                       quote(Local), nameOf(Each.Class)),
               TU.Code.function(Each.Node))
            .note(Each.Storage->getBeginLoc(), "it is used here");
    }
  }
};

} // namespace

extern const Rule CubTempStorage{
    "cuda-cub-temp-storage",
    Enabled::ByDefault,
    Fixes::None,
    "The storage of a CUB algorithm is missing, too small or not shared.",
    make<CubTempStorageCheck>,
    Needs::AllHeaders};

} // namespace clang::cudatidy
