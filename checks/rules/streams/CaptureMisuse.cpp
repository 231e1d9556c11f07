#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Check.h"

namespace clang::cudatidy {
namespace {

StringRef deedOf(CaptureHazard::By How) {
  switch (How) {
  case CaptureHazard::By::Waiting:
    return "waits for";
  case CaptureHazard::By::Allocating:
    return "allocates or frees memory beside";
  case CaptureHazard::By::LegacyStream:
    break;
  }
  return "runs on the legacy default stream, and so waits for";
}

class CaptureMisuseCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().CaptureHazards,
                [](const CaptureHazard &Each) { return Each.Capture; }))
      report(Found.Where,
             formatv("{0} {1} a stream that is being captured, which makes the "
                     "capture fail",
                     documentedName(callOf(Found.Seen.Node)->Callee),
                     deedOf(Found.Seen.How)))
          .notes(traceCalls(TU, Found.Seen, Found.Where))
          .note(Found.Seen.Capture->getBeginLoc(), "the capture begins here");
  }
};

} // namespace

extern const Rule CaptureMisuse{
    "cuda-capture-misuse", Enabled::ByDefault, Fixes::None,
    "A call is not allowed while a stream is captured.",
    make<CaptureMisuseCheck>};

} // namespace clang::cudatidy
