#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/SidesInUse.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/Types.h"
#include "checks/rewrite/Placement.h"

namespace clang::cudatidy {
namespace {

bool isDangling(const Access &Use) {
  // What plain host code does with a host vector is for other linters.
  return Use.Pointer.is(Memory::Kind::Elements) && Use.Pointer.Now.hasEnded() &&
         !Use.IsGuarded &&
         (Use.Pointer.space() != Space::Host ||
          Use.Agent > Access::By::HostAlgorithm);
}

const Expr *temporaryVectorIn(const Stmt *Node) {
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Node);
      Temporary && containerOf(Temporary->getType()))
    return Temporary;
  for (const Stmt *Child : Node->children())
    if (const Expr *Found = Child ? temporaryVectorIn(Child) : nullptr)
      return Found;
  return nullptr;
}

Claim keepTemporary(Unit &TU, const VarDecl *Pointer, const Expr *Temporary) {
  Editor Edits(TU, "keep the vector in a variable");
  const std::string Name =
      Edits.freshName(nameOf(Pointer), "vector", TU.Code.owner(Temporary),
                      Temporary->getBeginLoc());
  return Edits
      .addLineBefore(Temporary,
                     formatv("auto {0} = {1};", Name, Edits.keep(Temporary)))
      .replace(Temporary->getSourceRange(), Name)
      .finish();
}

/// Whether an expression names the same vector whenever it is evaluated.
bool hasSteadyIndices(const Stmt *Node, const Unit &TU) {
  const auto *Name = dyn_cast<DeclRefExpr>(Node);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return (!Variable || !Variable->getType()->isScalarType() ||
          isOnlyRead(Variable, TU)) &&
         llvm::all_of(Node->children(), [&](const Stmt *Child) {
           return !Child || hasSteadyIndices(Child, TU);
         });
}

Claim takeAgain(Unit &TU, const Access &Use, const VarDecl *Pointer) {
  Editor Edits(TU, "take the pointer again");
  const Stmt *End = siteBeside(Pointer->getInit(), Use.Pointer.Now.EndedBy,
                               Use.Pointer.Now.EndedIn, TU);
  if (Use.Pointer.Trail->Before || Pointer->getType().isConstQualified() ||
      !isInScope(Pointer, End, TU) || Use.Pointer.Number != Term() ||
      Use.Pointer.Trail->Stored != Pointer->getInit() ||
      !hasSteadyIndices(Pointer->getInit(), TU))
    Edits.decline(Pointer->getLocation(),
                  quote(Pointer) + " cannot simply be set again");
  return Edits
      .surround(
          End, {},
          {{"", formatv("{0} = {1};", Edits.name(Pointer, End->getBeginLoc()),
                        Edits.text(Pointer->getInit()))}})
      .finish();
}

class DanglingRawPointerCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::DenseSet<std::pair<const Stmt *, const ValueDecl *>> Reported;
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Accesses, isDangling)) {
      const Reading &Stale = Found.Seen.Pointer;
      const ValueDecl *Holder = Stale.Trail ? Stale.Trail->Holder : nullptr;
      if (!Reported.insert({Stale.Now.EndedBy, Holder}).second)
        continue;
      const bool HasMoved = Stale.Now.State == Condition::Life::Reallocated;
      Report &Entry =
          report(Found.Where,
                 formatv("{0} points into a vector that {1}, so "
                         "it refers to freed memory",
                         TU.quote(Found.Seen.Site ? Found.Seen.Node
                                                  : pointerIn(Found.Seen.Node)),
                         HasMoved ? "has since moved its elements"
                                  : "no longer exists"))
              .notes(traceEnd(TU, Stale))
              .notes(trace(TU, Found, Stale));
      const auto *Pointer = dyn_cast_or_null<VarDecl>(Holder);
      if (!Pointer || !Pointer->isLocalVarDecl() || !Pointer->hasInit())
        continue;
      if (HasMoved)
        Entry.fix(takeAgain(TU, Found.Seen, Pointer));
      else if (const Expr *Temporary = temporaryVectorIn(Pointer->getInit()))
        Entry.fix(keepTemporary(TU, Pointer, Temporary));
    }
  }
};

} // namespace

extern const Rule DanglingRawPointer{
    "thrust-dangling-raw-pointer", Enabled::ByDefault, Fixes::Safe,
    "A pointer into a vector is used after the vector died or reallocated.",
    make<DanglingRawPointerCheck>};

} // namespace clang::cudatidy
