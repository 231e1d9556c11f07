// Kernel launches, in all their forms.

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/shared/DeviceRun.h"

namespace clang::cudatidy {

namespace {
class LaunchModel : public Model {
public:
  using Model::Model;

  std::optional<Value> intercept(const Call &Site, const Value &Place) override;

private:
  void launch(const Launch &Start);
};
} // namespace

std::optional<Value> LaunchModel::intercept(const Call &Site, const Value &) {
  const std::optional<Launch> Start =
      Mem.Device ? std::nullopt : launchOf(Site.Node, TU);
  if (!Start)
    return std::nullopt;
  launch(*Start);
  return Value::number(0);
}

void LaunchModel::launch(const Launch &Start) {
  LaunchUse Seen{{Mem.eventAt(Start.Node), Start}};
  for (const auto &[Node, Sizes] : {std::pair(Start.Grid, &Seen.Grid),
                                    std::pair(Start.Block, &Seen.Block)}) {
    const Value Dimensions = Code.eval(Node);
    for (const auto &[Index, Size] : llvm::enumerate(*Sizes))
      Size = Heap.read(Dimensions.plus(Index * sizeof(uint32_t))).amount();
  }
  Seen.SharedBytes =
      Start.SharedBytes ? Code.valueOf(Start.SharedBytes).amount() : Term();
  // A launch that does not compile, or has a configuration object, hides it.
  const Value Stream = Start.Stream ? Code.valueOf(Start.Stream)
                       : Start.Grid ? Value::number(0)
                                    : Value();
  SmallVector<Value, 4> Values = Code.argumentsOf(Start);
  for (const Value &Each : Values)
    Seen.Arguments.push_back(Heap.readingOf(Each));
  for (const auto &[Index, Argument] : llvm::enumerate(Start.Arguments))
    if (const QualType Type = Argument->getType();
        Type->isRecordType() && !isScalar(Type))
      for (const Leaf &Each : leavesOf(Type, TU.AST).All)
        if (const Value Held = Heap.read(Values[Index].plus(Each.Offset));
            Held.isKnown())
          Seen.Members.push_back({Index, Each.Offset, Heap.readingOf(Held)});
  DeviceRun Run(Mem, Start.Node);
  Run.Grid = Seen.Grid;
  Run.Threads = Seen.Block;
  Run.Stream = Stream;
  Run.StreamNode = Start.Stream;
  Facts.Launches.push_back(std::move(Seen));
  if (Values.size() != Start.Callee->getNumParams()) {
    // The arguments are in an array that cannot be read.
    const Call Written = *callOf(Start.Node);
    for (const Expr *Argument : Written.Arguments)
      if (!Start.HasChevrons &&
          !llvm::is_contained(
              {Start.Grid, Start.Block, Start.SharedBytes, Start.Stream},
              Argument))
        Mem.giveAway(Code.valueOf(Argument));
    Mem.callUnseen(nullptr, Values);
    return;
  }

  for (const auto &[Given, Argument, Parameter] :
       llvm::zip(Values, Start.Arguments, Start.Callee->parameters())) {
    QualType Type = Parameter->getType();
    // In a launch that does not compile, a template's types are not deduced.
    if (Type->isDependentType() && !Type->isPointerOrReferenceType())
      Type = Argument->getType();
    if (Type->isRecordType() && !isScalar(Type))
      Given = Run.copyOf(Given, Type);
  }
  Run.follow(Start.Arguments, Values, [&] {
    if (const FunctionDecl *Kernel =
            Start.isRejected() ? nullptr
                               : Code.bodyToFollow(Start.Callee, Start.Node)) {
      Code.follow(Kernel, Start.Node, {}, Values);
      return;
    }
    Run.mayWriteAll();
    for (const Value &Given : Values)
      if (Given.Target && Given.Target->Origin != Start.Node)
        Run.noteUse(nullptr, Given, false, false);
  });
  // A pointer that a helper has just returned may be kept nowhere else.
  for (const auto &[Argument, Given] : llvm::zip(Start.Arguments, Values))
    if (isa<CallExpr>(asWritten(Argument)))
      Mem.drop(Given, asWritten(Argument), nullptr);
}

std::unique_ptr<Model> makeLaunchModel(Machine &Mem, Evaluator &Code) {
  return std::make_unique<LaunchModel>(Mem, Code);
}

} // namespace clang::cudatidy
