#include "checks/analysis/memory/facts/Faults.h"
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
      reportUse(
          TU, Found,
          formatv("{0} points to memory that has been freed",
                  TU.quote(Found.Seen.Site ? Found.Seen.Node
                                           : pointerIn(Found.Seen.Node))));
    for (const auto &Found : faults(Facts.Releases, IsFault))
      reportUse(TU, Found, "this frees memory that has already been freed");
  }

  template <typename EventKind>
  void reportUse(Unit &TU, const Fault<EventKind> &Found, std::string Message) {
    const Reading &Pointer = Found.Seen.Pointer;
    // After the first use, the others follow from it.
    const Activation *Freeing = Pointer.Now.EndedIn;
    if (!Reported
             .insert({Pointer.Now.EndedBy, Freeing ? Freeing->Site : nullptr})
             .second)
      return;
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
