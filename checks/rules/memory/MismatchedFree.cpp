#include "checks/analysis/Faults.h"
#include "checks/core/Check.h"
#include "checks/rewrite/Placement.h"

namespace clang::cudatidy {
namespace {

bool isCudas(Family Which) {
  return Which != Family::None && Which <= Family::Pinned;
}

bool isInterior(const Release &End) {
  return isCudas(End.By) && End.Pointer.is(Memory::Kind::Allocation) &&
         End.Pointer.Number->minimum() > 0;
}

bool isMismatched(const Release &End) {
  const Memory &Target = *End.Pointer.Target;
  if (End.IsGuarded)
    return false;
  // The address of a pointer is cuda-pointer-indirection's.
  if (Target.Is == Memory::Kind::Object)
    return isCudas(End.By) && !Target.Type.isNull() &&
           !Target.Type->isPointerType();
  if (Target.Is == Memory::Kind::Elements)
    return isCudas(End.By) || Target.Where == Space::Device;
  return Target.Allocator != Family::None &&
         (isCudas(End.By) || isCudas(Target.Allocator)) &&
         releaserOf(End.By) != releaserOf(Target.Allocator);
}

Claim fixFor(Unit &TU, const Release &End) {
  const Family Right = End.Pointer.Target->Allocator;
  Editor Edits(TU, formatv("release it with {0}", releaserOf(Right)));
  const auto *Delete = dyn_cast<CXXDeleteExpr>(End.Node);
  const std::optional<Call> Site = Delete ? std::nullopt : callOf(End.Node);
  if (!Delete && (!Site || Site->Object || Site->Arguments.size() != 1))
    return Edits
        .decline(End.Node->getBeginLoc(),
                 "this needs a deleter or a stream of its own")
        .finish();
  if (End.Context && End.Context->Callee->isExternallyVisible() &&
      !isa<CXXMethodDecl>(End.Context->Callee))
    Edits.guess();
  const Expr *Pointer = Delete ? Delete->getArgument() : Site->Arguments[0];
  const std::string Text =
      formatv(Right >= Family::New ? "{0} {1}" : "{0}({1})", releaserOf(Right),
              Edits.text(withoutCasts(Pointer)));
  if (isCudas(End.By) && !isCudas(Right))
    replaceCheckedCall(Edits, End.Node, Text);
  else
    Edits.replace(End.Node->getSourceRange(), Text);
  return Edits.finish();
}

class MismatchedFreeCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Releases, isMismatched)) {
      const Release &End = Found.Seen;
      const Family Right = End.Pointer.Target->Allocator;
      Report &Entry =
          report(Found.Where,
                 formatv("{0} cannot release this {1}, {2}", releaserOf(End.By),
                         describe(End.Pointer.Target->Where),
                         Right != Family::None
                             ? "which needs " + releaserOf(Right).str()
                         : End.Pointer.is(Memory::Kind::Elements)
                             ? "which its vector owns"
                             : "which was not allocated"))
              .notes(trace(TU, Found, End.Pointer));
      if (Found.isInPlace() && Right != Family::None)
        Entry.fix(fixFor(TU, End));
    }
    for (const auto &Found : faults(TU.get<MemoryFacts>().Releases, isInterior))
      report(Found.Where,
             formatv("{0} needs the pointer that the allocation returned, "
                     "and this one points past its start",
                     releaserOf(Found.Seen.By)))
          .notes(trace(TU, Found, Found.Seen.Pointer));
  }
};

} // namespace

extern const Rule MismatchedFree{
    "cuda-mismatched-free", Enabled::ByDefault, Fixes::Safe,
    "Memory is released by a function of the wrong family.",
    make<MismatchedFreeCheck>};

} // namespace clang::cudatidy
