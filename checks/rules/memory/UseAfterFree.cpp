#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/SidesInUse.h"
#include "checks/core/Check.h"

namespace clang::cudatidy {
namespace {

/// Memory that only the C library has touched is for other linters.
bool wasFreedByCuda(const Event &Use, const Reading &Pointer) {
  const std::optional<Call> End = callOf(Pointer.Now.EndedBy);
  const ApiFunction *Row = End ? libraryRowOf(End->Callee) : nullptr;
  return Pointer.Now.State == Condition::Life::Freed && !Use.IsGuarded && Row &&
         Row->Of != Library::C;
}

bool isInDestructor(const Activation *Context) {
  for (; Context; Context = Context->Caller)
    if (isa<CXXDestructorDecl>(Context->Callee) || !isa<Expr>(Context->Site))
      return true;
  return false;
}

/// The call that freed memory, or that of the wrapper which was handed it.
const Expr *callThatNamesPointer(const Condition &Freed) {
  const Stmt *Node = Freed.EndedBy;
  for (const Activation *In = Freed.EndedIn; In; In = In->Caller) {
    if (const std::optional<Call> Site = callOf(Node);
        Site && !In->IsElsewhere &&
        llvm::none_of(Site->Arguments, [](const Expr *Argument) {
          return Argument->getType()->isPointerType() &&
                 isa_and_nonnull<ParmVarDecl>(
                     variableOf(withoutCasts(Argument)));
        }))
      break;
    Node = In->Site;
  }
  return dyn_cast<Expr>(Node);
}

/// The call that freed the memory first, if that is the one to delete because a
/// destructor or a helper frees it anyway. Otherwise null.
const Expr *superfluousBefore(const Release &Second, const Unit &TU) {
  const Condition &Now = Second.Pointer.Now;
  const auto *First = dyn_cast<Expr>(outermostSite(Now.EndedBy, Now.EndedIn));
  const Stmt *Later = outermostSite(Second.Node, Second.Context);
  if (!First || First == Later ||
      libraryRowOf(callOf(Now.EndedBy)->Callee)->Does == Effect::Reset ||
      !Second.Context || isInDestructor(Now.EndedIn))
    return nullptr;
  if (isInDestructor(Second.Context))
    return callThatNamesPointer(Now);
  return !Now.EndedIn && happenTogether({First}, {cast<Expr>(Later)}, TU)
             ? First
             : nullptr;
}

class UseAfterFreeCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    const MemoryFacts &Facts = TU.get<MemoryFacts>();
    auto IsFault = [](const auto &Use) {
      return wasFreedByCuda(Use, Use.Pointer);
    };
    for (const auto &Found : faults(Facts.Accesses, IsFault))
      if (const Reading &Pointer = Found.Seen.Pointer;
          Pointer.is(Memory::Kind::Elements) &&
          Found.Seen.Node == Pointer.Target->Origin) {
        if (isFirstUse(Pointer))
          report(cast<Expr>(Pointer.Now.EndedBy),
                 formatv("this frees the elements of {0}, which fails when it "
                         "frees them again; "
                         "end the vector first",
                         Pointer.Target->Variable
                             ? quote(Pointer.Target->Variable)
                             : "a vector"))
              .notes(trace(TU, Pointer));
      } else {
        reportUse(
            TU, Found,
            formatv("{0} points to memory that has been freed",
                    TU.quote(Found.Seen.Site ? Found.Seen.Node
                                             : pointerIn(Found.Seen.Node))));
      }
    for (const auto &Found : faults(Facts.Accesses, [](const Access &Use) {
           return Use.Pointer.is(Memory::Kind::Tensor) &&
                  Use.Pointer.Now.hasEnded() && !Use.IsGuarded;
         }))
      reportUse(TU, Found,
                formatv("{0} points into a tensor that {1}; keep the tensor in "
                        "a variable",
                        TU.quote(Found.Seen.Site ? Found.Seen.Node
                                                 : pointerIn(Found.Seen.Node)),
                        Found.Seen.Pointer.Target->MayBeAlias
                            ? "no longer exists, if it was a copy"
                            : "no longer exists"));
    for (const Release &Second : Facts.Releases)
      if (const Expr *First =
              IsFault(Second) ? superfluousBefore(Second, TU) : nullptr;
          First && isFirstUse(Second.Pointer))
        reportSuperfluous(TU, First, Second);
    for (const auto &Found : faults(Facts.Releases, IsFault))
      reportUse(TU, Found, "this frees memory that has already been freed");
  }

  /// After the first use, the others follow from it.
  bool isFirstUse(const Reading &Pointer) {
    const Activation *Freeing = Pointer.Now.EndedIn;
    return Reported
        .insert({Pointer.Now.EndedBy, Freeing ? Freeing->Site : nullptr})
        .second;
  }

  void reportSuperfluous(Unit &TU, const Expr *First, const Release &Second) {
    const Activation *Outermost = Second.Context;
    while (Outermost->Caller)
      Outermost = Outermost->Caller;
    Report &Entry =
        report(First, formatv("this frees memory that {0} frees again later",
                              Outermost->Callee->isOverloadedOperator()
                                  ? "its owner"
                                  : quote(Outermost->Callee)));
    if (First != Second.Pointer.Now.EndedBy)
      Entry.notes(traceEnd(TU, Second.Pointer));
    Entry.note(Second.Node->getBeginLoc(), "it is freed again here")
        .notes(traceCalls(TU, Second, Second.Node))
        .notes(trace(TU, Second.Pointer));
  }

  template <typename EventKind>
  void reportUse(Unit &TU, const Fault<EventKind> &Found, std::string Message) {
    const Reading &Pointer = Found.Seen.Pointer;
    if (!isFirstUse(Pointer))
      return;
    const Activation *Freeing = Pointer.Now.EndedIn;
    const Expr *Copy = Freeing && isa<CXXDestructorDecl>(Freeing->Callee)
                           ? Pointer.Now.CopiedBy
                           : nullptr;
    Report &Entry =
        Copy ? report(Copy,
                      formatv("{0} is copied here, and the destructor of each "
                              "copy frees the same memory",
                              TU.quote(Copy)))
             : report(Found.Where, std::move(Message));
    Entry.notes(traceEnd(TU, Pointer));
    if (Copy)
      Entry.note(Found.Where->getBeginLoc(), "it is used or freed again here")
          .note(Freeing->Callee->getLocation(),
                "pass the object by reference, and delete or write its copy "
                "constructor and assignment");
    Entry.notes(trace(TU, Pointer));
  }

  llvm::DenseSet<std::pair<const Stmt *, const Stmt *>> Reported;
};

} // namespace

extern const Rule UseAfterFree{
    "cuda-use-after-free", Enabled::ByDefault, Fixes::None,
    "Memory is used, or freed again, after it was freed.",
    make<UseAfterFreeCheck>};

} // namespace clang::cudatidy
