#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Check.h"
#include "checks/rewrite/CheckMacro.h"
#include "checks/rewrite/Placement.h"
#include "checks/rewrite/TypeNames.h"

namespace clang::cudatidy {
namespace {

bool isCudas(Family Which) {
  return Which != Family::None && Which <= Family::Pinned;
}

bool isInterior(const Release &End) {
  return isCudas(End.By) && End.Pointer.is(Memory::Kind::Allocation) &&
         End.Pointer.Number->values().Low > 0;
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

/// A delete also runs the destructor, which the other ways to free do not.
void destroyFirst(Editor &Edits, const CXXDeleteExpr *Delete) {
  const Expr *Pointer = asWritten(Delete->getArgument());
  const std::string Type = typeNameIn(
      Edits, Delete->getDestroyedType().getUnqualifiedType(), Pointer);
  if (Delete->isArrayForm() || !isValidAsciiIdentifier(Type))
    Edits.decline(Delete->getBeginLoc(),
                  "the destructors would have to be called first");
  // Unlike a delete, a destructor's call needs a pointer that is not null.
  Edits.addLineBefore(Delete, formatv("if ({0})\n{1}{0}->~{2}();",
                                      Edits.operand(Pointer),
                                      Edits.indentStep(Delete), Type));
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
  const Expr *Pointer =
      withoutCasts(Delete ? Delete->getArgument() : Site->Arguments[0]);
  std::string Text =
      Right >= Family::New
          ? formatv("{0} {1}", releaserOf(Right),
                    isPostfixOperand(Pointer) ? Edits.keep(Pointer)
                                              : "(" + Edits.keep(Pointer) + ")")
                .str()
          : releaseCall(Edits, releaserOf(Right), Edits.keep(Pointer),
                        End.Pointer.Target->Origin, End.Node);
  if (Right >= Family::New && Pointer->getType()->isVoidPointerType())
    Edits.decline(Pointer->getBeginLoc(),
                  "this does not have the type that 'new' made");
  if (Delete && !Delete->getDestroyedType().isNull() &&
      Delete->getDestroyedType().isDestructedType())
    destroyFirst(Edits, Delete);
  if (!isCudas(End.By) &&
      isa_and_nonnull<CompoundStmt>(TU.Code.writtenParent(End.Node))) {
    Text = runtimeStatement(Edits, Text, End.Node);
    Text.pop_back();
  }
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
