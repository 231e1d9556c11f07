// Kernel launches, in all their forms.

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/shared/DeviceRun.h"
#include "checks/analysis/models/shared/Streams.h"
#include "checks/analysis/summary/replay/Replay.h"

namespace clang::cudatidy {

namespace {
class LaunchModel : public Model {
public:
  using Model::Model;

  std::optional<Value> intercept(const Call &Site, const Value &Place) override;

private:
  DeviceRun::Sizes sizesAt(const Value &Place);
  /// These two fill in the sizes, and return the stream.
  Value readOperands(LaunchUse &Seen);
  Value readConfig(LaunchUse &Seen);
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

DeviceRun::Sizes LaunchModel::sizesAt(const Value &Place) {
  DeviceRun::Sizes Sizes;
  for (const auto &[Index, Size] : llvm::enumerate(Sizes))
    Size = Heap.read(Place.plus(Index * sizeof(uint32_t))).amount();
  return Sizes;
}

Value LaunchModel::readOperands(LaunchUse &Seen) {
  const Launch &Start = Seen.Site;
  Seen.Grid = sizesAt(Code.eval(Start.Grid));
  Seen.Block = sizesAt(Code.eval(Start.Block));
  Seen.SharedBytes =
      Start.SharedBytes ? Code.valueOf(Start.SharedBytes).amount() : Term();
  // A launch that does not compile hides it.
  return Start.Stream ? Code.valueOf(Start.Stream)
         : Start.Grid ? Value::number(0)
                      : Value();
}

Value LaunchModel::readConfig(LaunchUse &Seen) {
  constexpr int64_t MostAttributes = 16;
  // cudaLaunchAttributeClusterDimension
  constexpr int64_t ClusterDimension = 4;
  auto Part = [&](const Value &Object, QualType Type, StringRef Name) {
    const FieldDecl *Field = fieldNamed(Type, Name);
    return Field ? Mem.fieldOf(Object, Field) : Value();
  };
  const Value Config = Code.valueOf(Seen.Site.Config);
  const QualType Type = pointeeOf(Seen.Site.Config->getType());
  auto Read = [&](StringRef Name) {
    return Heap.read(Part(Config, Type, Name));
  };
  Seen.Grid = sizesAt(Part(Config, Type, "gridDim"));
  Seen.Block = sizesAt(Part(Config, Type, "blockDim"));
  Seen.SharedBytes = Read("dynamicSmemBytes").amount();

  const FieldDecl *List = fieldNamed(Type, "attrs");
  const int64_t Count = Read("numAttrs").constant().value_or(0);
  for (int64_t Index = 0; List && Index < std::min(Count, MostAttributes);
       ++Index) {
    const QualType Entry = pointeeOf(List->getType());
    const Value At =
        Mem.advance(Read("attrs"), List->getType(), Value::number(Index));
    if (Heap.read(Part(At, Entry, "id")).constant() == ClusterDimension)
      Seen.Cluster = sizesAt(Part(At, Entry, "val"));
  }
  return Read("stream");
}

void LaunchModel::launch(const Launch &Start) {
  LaunchUse Seen{{Mem.eventAt(Start.Node), Start}};
  Streams Order(Mem);
  const Value Handle = Start.Config ? readConfig(Seen) : readOperands(Seen);
  const Value Stream = Order.resolve(Handle);
  Order.noteHandle(Start.Stream, Handle);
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
  Order.submit(Start.Node, Stream);
  DeviceRun Run(Mem, Start.Node);
  Run.Grid = Seen.Grid;
  Run.Threads = Seen.Block;
  Run.Stream = Stream;
  Run.StreamNode = Start.Stream;
  Facts.Launches.push_back(Seen);
  if (Values.size() != Start.Callee->getNumParams()) {
    // The arguments are in an array that cannot be read.
    const Call Written = *callOf(Start.Node);
    for (const Expr *Argument : Written.Arguments)
      if (!Start.HasChevrons &&
          !llvm::is_contained({Start.Grid, Start.Block, Start.SharedBytes,
                               Start.Stream, Start.Config},
                              Argument))
        Mem.giveAway(Code.valueOf(Argument));
    Mem.callUnseen(nullptr, Values);
    return;
  }

  if (!Start.isRejected() && replayLaunch(Mem, Seen, Values, Stream))
    return;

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
