#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Check.h"
#include "checks/cuda/uses/Functors.h"
#include "checks/rewrite/CheckMacro.h"
#include "llvm/ADT/StringSwitch.h"

namespace clang::cudatidy {
namespace {

bool isRawPointerTo(Space Where, const AlgorithmUse &Use, size_t Index) {
  return Use.Site.isIterator(Index) &&
         sideOfIterator(Use.Site.Arguments[Index]->getType()) == Side::Host &&
         Use.Arguments[Index].space() == Where &&
         !Use.Arguments[Index].is(Memory::Kind::Symbol);
}

/// The position of the first raw device pointer that is taken for a host one.
std::optional<size_t> misreadPointer(const AlgorithmUse &Use) {
  const AlgorithmCall &Site = Use.Site;
  const bool IsMixed = Site.side() == Side::Device && !Site.Policy &&
                       !Site.has(Algorithm::CrossesSystems);
  if (!Use.IsGuarded && (Site.side() == Side::Host || IsMixed))
    for (const size_t Index : llvm::seq(Site.Arguments.size()))
      if (isRawPointerTo(Space::Device, Use, Index))
        return Index;
  return std::nullopt;
}

/// The header of the Thrust algorithm that does what a standard one does.
StringRef headerOfNamesake(StringRef Name) {
  return llvm::StringSwitch<StringRef>(Name)
      .Cases({"sort", "stable_sort", "is_sorted"}, "sort")
      .Cases({"min_element", "max_element"}, "extrema")
      .Cases({"accumulate", "reduce"}, "reduce")
      .Cases({"count", "count_if"}, "count")
      .Cases({"find", "find_if"}, "find")
      .Cases({"fill", "fill_n"}, "fill")
      .Cases({"copy", "copy_n", "copy_if"}, "copy")
      .Cases({"all_of", "any_of", "none_of"}, "logical")
      .Cases({"lower_bound", "upper_bound", "binary_search"}, "binary_search")
      .Cases({"reverse", "transform", "unique", "replace", "inner_product"},
             Name)
      .Case("iota", "sequence")
      .Default("");
}

void useThrustNamesake(Editor &Edits, const AlgorithmCall &Site) {
  const StringRef Name = Site.Row->Name;
  const StringRef Header = headerOfNamesake(Name);
  // Thrust's reduce may regroup its operations, which only a sum is sure to
  // bear.
  if (Header.empty() || (Name == "accumulate" && Site.Arguments.size() > 3))
    Edits.decline(Site.Node->getBeginLoc(),
                  "Thrust has no exact match for this");
  Edits.guess()
      .replace(Site.Name->getSourceRange(),
               ("thrust::" +
                (Name == "accumulate" || Name == "iota" ? Header : Name))
                   .str())
      .include(Site.Node->getBeginLoc(), ("thrust/" + Header + ".h").str());
}

Claim fixFor(Unit &TU, const AlgorithmUse &Use) {
  const AlgorithmCall &Site = Use.Site;
  const SourceLocation Near = Site.Node->getBeginLoc();
  Editor Edits(TU, "tell Thrust that the memory is on the device");
  if (Site.IsStd)
    useThrustNamesake(Edits, Site);
  useDefaultStream(Edits, Site.Node);

  const auto Indices = llvm::seq(Site.Arguments.size());
  const auto Stranded = llvm::find_if(Indices, [&](size_t Index) {
    return Site.isIterator(Index) &&
           sideOfIterator(Site.Arguments[Index]->getType()) == Side::Host &&
           Use.Arguments[Index].space() <= Space::Host;
  });
  if (Stranded == Indices.end()) {
    if (const Expr *Functor = functorUnfitFor(Side::Device, Site, TU))
      Edits.decline(Functor->getBeginLoc(), "this cannot be called on the GPU");
    if (Site.Policy)
      Edits.replace(Site.Policy->getSourceRange(), "thrust::device");
    else
      Edits.insertBefore(Site.Arguments[0]->getSourceRange(),
                         "thrust::device, ");
    return Edits.include(Near, "thrust/execution_policy.h").finish();
  }

  if (!Site.has(Algorithm::CrossesSystems) || Site.Policy ||
      Site.Arguments[*misreadPointer(Use)]->getType()->isRecordType() ||
      Use.Arguments[*Stranded].space() != Space::Host ||
      !isa_and_nonnull<CompoundStmt>(TU.Code.writtenParent(Site.Node)))
    Edits.decline(Site.Arguments[*Stranded]->getBeginLoc(),
                  "this is not known to be on the device too");
  for (const size_t Index : Indices)
    if (isRawPointerTo(Space::Device, Use, Index))
      Edits.wrap(Site.Arguments[Index]->getSourceRange(),
                 "thrust::device_pointer_cast(", ")");
  return Edits.include(Near, "thrust/device_ptr.h").finish();
}

class RawPointerToAlgorithmCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Algorithms, misreadPointer)) {
      const AlgorithmCall &Site = Found.Seen.Site;
      const size_t Index = *misreadPointer(Found.Seen);
      Report &Entry =
          report(Found.Where,
                 formatv("{0} points to device memory, but {1} {2}",
                         TU.quote(Site.Arguments[Index]), Site.name(),
                         Site.IsStd || Site.Policy
                             ? "runs on the host here, and will crash"
                             : "takes a raw pointer to be on the host, and "
                               "will fail"))
              .notes(trace(TU, Found, Found.Seen.Arguments[Index]))
              .explains(Site.Node->getSourceRange());
      if (Found.isInPlace())
        Entry.fix(fixFor(TU, Found.Seen));
    }
  }
};

} // namespace

extern const Rule RawPointerToAlgorithm{
    "thrust-raw-pointer-to-algorithm", Enabled::ByDefault, Fixes::Safe,
    "A raw device pointer is given to an algorithm that runs on the host.",
    make<RawPointerToAlgorithmCheck>};

} // namespace clang::cudatidy
