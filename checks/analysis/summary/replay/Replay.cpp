#include "checks/analysis/summary/replay/Replay.h"
#include "checks/analysis/summary/replay/Instance.h"
#include "checks/cuda/types/ExecutionSpace.h"

namespace clang::cudatidy {

namespace {
/// Reads each summary once.
class Summaries {
public:
  explicit Summaries(Unit &TU) : TU(TU) {}

  summary::Loaded *of(const FunctionDecl *Function) {
    const Answer *Given = TU.get<Elsewhere>().askAbout(Function);
    if (!Given)
      return nullptr;
    const auto [Entry, IsNew] = All.try_emplace(Given);
    summary::Loaded &Read = Entry->second;
    if (IsNew) {
      TermUnpacker In(Given->Body, Read.Terms);
      std::vector<summary::Node> Nodes;
      In.take(Nodes, Read.Does);
      if (In.finish())
        Read.Nodes.emplace(TU, *Given, std::move(Nodes));
    }
    return Read.Nodes ? &Read : nullptr;
  }

private:
  Unit &TU;
  std::map<const Answer *, summary::Loaded> All;
};
} // namespace

static std::optional<Value> replay(Machine &Mem, const FunctionDecl *Callee,
                                   const Stmt *Site,
                                   const summary::Operands &Given,
                                   const LaunchUse *Start) {
  using Ending = summary::Function::Ending;
  summary::Loaded *Read = Mem.Device || !Mem.Heap.Now.IsReachable
                              ? nullptr
                              : Mem.TU.get<Summaries>().of(Callee);
  if (!Read)
    return std::nullopt;
  if (!Mem.Steps.spend(Read->Does.Regions.size() + Read->Does.Uses.size())) {
    Mem.reach(Limit::Steps, Site);
    return std::nullopt;
  }
  summary::Instance Call(Mem, *Read,
                         new (Mem.Kept.Arena) Activation{
                             Mem.Context, Site, Callee, Mem.depth() + 1, true},
                         Given);
  // A summary has neither the callee's work on device memory nor its captures.
  Mem.Heap.Now.Running.forgetQueued();
  Mem.Heap.Now.Running.Certain.reset();
  replayEvents(Mem, Call, Start);
  if (Read->Does.Ends == Ending::Unclear)
    return std::nullopt;
  replayEffects(Mem, Call, Start);
  if (Read->Does.Ends == Ending::NeverReturns)
    Mem.Heap.Now = {};
  return Given.Place.Target ? Given.Place : Call.valueOf(Read->Does.Result);
}

std::optional<Value> replayCall(Machine &Mem, const FunctionDecl *Callee,
                                const Stmt *Site, const Value &This,
                                ArrayRef<Value> Arguments, const Value &Place) {
  return isKernel(Callee)
             ? std::nullopt
             : replay(Mem, Callee, Site, {This, Arguments, Place}, nullptr);
}

bool replayLaunch(Machine &Mem, const LaunchUse &Start,
                  ArrayRef<Value> Arguments, const Value &Stream) {
  SmallVector<Value, 16> All(Arguments);
  for (const std::optional<Term> &Size :
       llvm::concat<const std::optional<Term>>(Start.Grid, Start.Block))
    All.push_back(Value::number(Size));
  All.push_back(Stream);
  return replay(Mem, Start.Site.Callee, Start.Node, {{}, All}, &Start)
      .has_value();
}

} // namespace clang::cudatidy
