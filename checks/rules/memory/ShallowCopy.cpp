#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/HostMemoryOnDevice.h"
#include "checks/core/Check.h"

namespace clang::cudatidy {
namespace {

class ShallowCopyCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Accesses, [&](const Access &Use) {
           return carrierOf(Use, TU) == Carrier::Structure;
         })) {
      const Access &Use = Found.Seen;
      const Step *Last = Use.Pointer.Trail;
      Report &Entry = report(
          Found.Where,
          formatv("{0} reaches the GPU with {1} still pointing at host memory, "
                  "which cannot be used there",
                  Use.Node == Use.Site ? "a global variable"
                                       : TU.quote(Use.Node),
                  Last && isa<FieldDecl>(Last->Holder)
                      ? "its member " + quote(Last->Holder)
                      : "a pointer in it"));
      if (Use.Use)
        Entry.note(Use.Use->getBeginLoc(), "the GPU follows the pointer here");
      Entry.notes(trace(TU, Found, Use.Pointer))
          .note(Found.Where->getBeginLoc(),
                "copy what it points to as well, and store that device "
                "address before the outer copy is made");
    }
  }
};

} // namespace

extern const Rule ShallowCopy{
    "cuda-shallow-copy", Enabled::ByDefault, Fixes::None,
    "A struct or table goes to the device but still points at host memory.",
    make<ShallowCopyCheck>};

} // namespace clang::cudatidy
