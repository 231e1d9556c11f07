#include "checks/analysis/Faults.h"
#include "checks/analysis/Layout.h"
#include "checks/core/Check.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

bool contradictsKind(const ApiUse &Copy, Role Operand, const ASTContext &AST) {
  const Reading *Pointer = Copy[Operand];
  const std::optional<bool> SaysDevice =
      kindSaysDevice(Copy.Site, Operand, AST);
  if (!Pointer || !SaysDevice || !Copy.Site[Operand] ||
      Pointer->is(Memory::Kind::Symbol))
    return false;
  // The address of a pointer or of a container is a mistake of another kind.
  if (isAddressOfHolder(Copy.Site[Operand]))
    return false;
  return Pointer->space() == (*SaysDevice ? Space::Host : Space::Device);
}

/// Whether anything goes on to read the memory that a call writes.
bool isReadLater(const ApiUse &Copy, const MemoryFacts &Facts) {
  bool IsLater = false;
  for (const Access &Use : Facts.Accesses) {
    if (Use.Pointer.Target != Copy[Role::Destination]->Target)
      continue;
    if (IsLater && (Use.Reads || Use.Agent == Access::By::Device))
      return true;
    IsLater |= Use.Site == Copy.Site.Node;
  }
  return false;
}

/// With both pointers on the wrong side, either they or the kind are back to
/// front.
bool areOperandsSwapped(const ApiUse &Copy, const MemoryFacts &Facts) {
  const Reading &To = *Copy[Role::Destination];
  const QualType Read =
      pointeeOf(withoutCasts(Copy.Site[Role::Source])->getType());
  if (Read.isNull() || Read.isConstQualified() ||
      To.space() == Copy[Role::Source]->space())
    return false;
  if (To.space() != Space::Device)
    return Copy[Role::Source]->Now.IsFresh;
  return !To.Now.IsFresh && !To.Target->Holder &&
         To.is(Memory::Kind::Allocation) && !isReadLater(Copy, Facts);
}

Claim fixFor(Unit &TU, const ApiUse &Copy) {
  const Expr *To = Copy.Site[Role::Destination];
  const Expr *From = Copy.Site[Role::Source];
  const bool BothWrong = To && From &&
                         contradictsKind(Copy, Role::Destination, TU.AST) &&
                         contradictsKind(Copy, Role::Source, TU.AST);
  if (BothWrong && areOperandsSwapped(Copy, TU.get<MemoryFacts>())) {
    Editor Edits(TU, "put the destination first");
    if (Copy.Site[Role::Width])
      Edits.decline(To->getBeginLoc(), "the pitches would have to move too");
    return Edits.replace(To->getSourceRange(), Edits.text(From))
        .replace(From->getSourceRange(), Edits.text(To))
        .guess()
        .finish();
  }
  auto SideOf = [&](Role Operand) {
    return !Copy.Site[Operand] || *kindSaysDevice(Copy.Site, Operand, TU.AST) !=
                                      contradictsKind(Copy, Operand, TU.AST)
               ? "Device"
               : "Host";
  };
  Editor Edits(TU, "use the kind that matches the pointers");
  if (BothWrong || Copy.Context)
    Edits.guess();
  return Edits
      .replace(Copy.Site[Role::Kind]->getSourceRange(),
               formatv("cudaMemcpy{0}To{1}", SideOf(Role::Source),
                       SideOf(Role::Destination))
                   .str())
      .finish();
}

class MemcpyDirectionCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    auto WrongOperand = [&](const ApiUse &Copy) -> std::optional<Role> {
      for (const Role Operand : {Role::Destination, Role::Source})
        if (!Copy.IsGuarded && contradictsKind(Copy, Operand, TU.AST))
          return Operand;
      return std::nullopt;
    };
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().ApiUses, WrongOperand)) {
      const ApiUse &Copy = Found.Seen;
      const Role Operand = *WrongOperand(Copy);
      Report &Entry =
          report(
              Found.Where,
              formatv(
                  "the {0} {1} is in {2}, but {3} says that it is on the {4}",
                  Operand == Role::Source ? "source" : "destination",
                  TU.quote(Copy.Site[Operand]),
                  describe(Copy[Operand]->space()),
                  TU.quote(Copy.Site[Role::Kind]),
                  Copy[Operand]->space() == Space::Host ? "device" : "host"))
              .notes(trace(TU, Found, *Copy[Operand]));
      if (Found.isInPlace())
        Entry.fix(fixFor(TU, Copy));
    }
  }
};

} // namespace

extern const Rule MemcpyDirection{
    "cuda-memcpy-direction", Enabled::ByDefault, Fixes::Safe,
    "The kind of a copy contradicts where its pointers are.",
    make<MemcpyDirectionCheck>};

} // namespace clang::cudatidy
