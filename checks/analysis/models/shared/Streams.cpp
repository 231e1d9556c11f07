#include "checks/analysis/models/shared/Streams.h"
#include "clang/AST/ASTLambda.h"

namespace clang::cudatidy {

namespace {
struct StreamsOfUnit {
  explicit StreamsOfUnit(Unit &TU)
      // The headers rename what nvcc's --default-stream per-thread affects.
      : IsPerThread(!TU.AST.getTranslationUnitDecl()
                         ->lookup(&TU.AST.Idents.get("cudaMemcpy_ptds"))
                         .empty() &&
                    TU.AST.getTranslationUnitDecl()
                        ->lookup(&TU.AST.Idents.get("cudaMemcpy"))
                        .empty()),
        AreSeveral(hasCallThat(Effect::CreateStream, TU)),
        AreCaptured(hasCallThat(Effect::BeginCapture, TU)) {}

  static bool hasCallThat(Effect Does, Unit &TU) {
    return llvm::any_of(TU.get<Calls>().All, [&](const Call &Site) {
      const ApiFunction *Row = libraryRowOf(Site.Callee);
      return Row && Row->Does == Does;
    });
  }

  bool IsPerThread;
  bool AreSeveral;
  bool AreCaptured;
};
} // namespace

Value Streams::resolve(const Value &Handle) {
  // cudaStreamLegacy and cudaStreamPerThread
  constexpr int64_t Legacy = 1;
  constexpr int64_t PerThread = 2;
  if (Block *Given = Handle.Target;
      Given && !Given->GivenAs.isNull() && hasStreamsFromOutside())
    Given->Is = Memory::Kind::Stream;
  if (Handle.constant() == Legacy)
    return Value::number(0);
  // A summary cannot name the thread's stream.
  if (Mem.Given || (Handle.constant() != PerThread &&
                    !(Handle.isNull() && TU.get<StreamsOfUnit>().IsPerThread)))
    return Handle;
  if (!Mem.ThreadStream)
    Mem.ThreadStream = Heap.discover({Memory::Kind::Stream});
  return Value::at(Mem.ThreadStream);
}

void Streams::noteHandle(const Expr *Node, const Value &Handle, bool Ends) {
  if (Node && Handle.Target && Now.IsReachable)
    Facts.HandleUses.push_back(
        {Mem.eventAt(Node, Handle), Heap.readingOf(Handle), Ends});
}

/// Its author takes the streams that a function is given to differ. The callers
/// in the unit know better.
bool Streams::hasStreamsFromOutside() const {
  return !Mem.Given && !isLambdaCallOperator(Mem.Root) &&
         llvm::count_if(
             Mem.Root->parameters(),
             [](const ParmVarDecl *Each) {
               return nameOf(Each->getType()->getPointeeCXXRecordDecl()) ==
                      "CUstream_st";
             }) > 1 &&
         TU.Code.references(Mem.Root).empty();
}

bool Streams::areSeveral() {
  return !Mem.Given &&
         (TU.get<StreamsOfUnit>().AreSeveral || hasStreamsFromOutside());
}

void Streams::submit(const Expr *Site, const Value &Stream) {
  Now.Running.advance(Stream);
  noteHazard(Site, CaptureHazard::By::LegacyStream, waitsForCaptured(Stream));
}

void Streams::queue(const Task &Started, const Expr *Argument,
                    const Value &Stream) {
  if (!Started.Pointer.Target || !Now.IsReachable || Started.Bytes == Term() ||
      !areSeveral())
    return;
  const Reading Pointer = Heap.readingOf(Started.Pointer);
  // The runtime is done with ordinary memory when the call returns.
  if (Pointer.space() == Space::Host ||
      Started.Pointer.Target->Exposed == Exposure::Lost)
    return;
  Facts.Queuings.push_back(
      {Mem.eventAt(Started.Started.Site, Started.Pointer), Started.Started,
       Argument, Pointer,
       Now.Running.queue(Started, Stream, Pointer.Now.Size)});
}

void Streams::beginCapture(const Expr *Site, const Value &Stream,
                           bool IsRelaxed) {
  Now.Running.IsCapturing = true;
  Now.Running.Certain = {Site, Stream.Target, IsRelaxed, Now.Guards};
}

void Streams::runGraph(const Value &Stream) {
  Now.Running.orderAllBefore(Stream);
  // Each run allocates the graph's own memory again, at the same address.
  for (Block &Each : Heap.blocks())
    if ((Each.Is == Memory::Kind::Unseen ||
         (Each.HasEscaped && streamOfAllocation(Each.Origin))) &&
        Heap.conditionOf(&Each).State == Condition::Life::Freed)
      Heap.change(&Each, [](Condition &Again) {
        Again = {Condition::Life::Uncertain};
      });
}

/// The legacy stream waits for each stream that is not made non-blocking.
bool Streams::waitsForCaptured(const Value &Stream) const {
  const Block *Captured =
      Now.Running.Certain ? Now.Running.Certain->Stream : nullptr;
  return Stream.isNull() && Captured && Captured->Is == Memory::Kind::Stream &&
         Captured->Exposed != Exposure::Lost && !Captured->IsNonBlockingStream;
}

void Streams::noteWait(const Expr *Site, const Value *Stream) {
  const std::optional<Capture> &Running = Now.Running.Certain;
  noteHazard(Site, CaptureHazard::By::Waiting,
             Running &&
                 (!Stream || waitsForCaptured(*Stream) ||
                  (Stream->Target && Stream->Target == Running->Stream)));
}

void Streams::noteAllocation(const Expr *Site) {
  // It may wait for the other streams.
  Now.Running.forgetQueued();
  noteHazard(Site, CaptureHazard::By::Allocating,
             Now.Running.Certain && !Now.Running.Certain->IsRelaxed);
}

void Streams::noteHazard(const Expr *Site, CaptureHazard::By How,
                         bool IsForbidden) {
  // A branch may be one that only the run before the capture takes.
  const bool Breaks = IsForbidden && Now.Running.Certain->Guards == Now.Guards;
  if (Now.IsReachable && !Mem.Given && TU.get<StreamsOfUnit>().AreCaptured)
    Facts.CaptureHazards.push_back(
        {Mem.eventAt(Site), How,
         Breaks ? Now.Running.Certain->Begin : nullptr});
}

} // namespace clang::cudatidy
