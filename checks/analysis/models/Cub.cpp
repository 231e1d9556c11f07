// CUB's device algorithms.

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/shared/Foreign.h"
#include "checks/analysis/models/shared/Streams.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

namespace {
class CubModel : public Model {
public:
  using Model::Model;

  std::optional<Value> call(const Call &Made, const Value &,
                            const Value &) override;

private:
  std::optional<Term> bytesOf(const CubCall &Site, ArrayRef<Value> Arguments,
                              size_t Index) const;
  void run(const CubUse &Seen, ArrayRef<Value> Arguments);

  /// Each size of storage that was asked for, and the call that did so.
  std::map<Term, const Expr *> Sizes;
};
} // namespace

std::optional<Term> CubModel::bytesOf(const CubCall &Site,
                                      ArrayRef<Value> Arguments,
                                      size_t Index) const {
  const int Length = Site.lengthOf(Index);
  const std::optional<Term> Count =
      Length < 0 ? std::nullopt : Arguments[Length].amount();
  const std::optional<int64_t> Unit =
      sizeOf(pointeeOf(Site.Arguments[Index]->getType()), TU.AST);
  return Count && Unit ? std::optional(*Count * *Unit) : std::nullopt;
}

void CubModel::run(const CubUse &Seen, ArrayRef<Value> Arguments) {
  const CubCall &Site = Seen.Site;
  Value Stream = Value::number(0);
  for (const auto &[Index, Argument, Given] :
       llvm::enumerate(Site.Arguments, Arguments)) {
    if (isStreamType(Argument->getType())) {
      Streams(Mem).noteHandle(Argument, Given);
      Stream = Given;
    } else if (Site.isDevicePointer(Index)) {
      const bool IsInput = Site.isInput(Index);
      Mem.noteAccess(Argument, Given, Access::By::Transfer,
                     bytesOf(Site, Arguments, Index), IsInput, false, Site.Node,
                     Side::Device);
      // The pointers in a range may be copied to an output.
      for (const Value &Inner : Heap.pointersIn(Given, std::nullopt))
        Mem.giveAway(Inner);
      if (!IsInput)
        Heap.forget(Given, std::nullopt);
    } else if (Index > 1 && !Argument->getType()->isArithmeticType()) {
      // An iterator, a function object or a double buffer leads anywhere.
      Mem.giveAway(Given);
      Heap.forget(Given, std::nullopt);
    }
  }
  Stream = Streams(Mem).resolve(Stream);
  Streams(Mem).submit(Site.Node, Stream);
  // The segmented sort reads its partition back.
  if (Site.family() == "DeviceSegmentedSort")
    Now.Running.waitFor(Stream);
  for (const auto &[Index, Argument, Given] :
       llvm::enumerate(Site.Arguments, Arguments)) {
    const bool Writes = Site.isOutput(Index);
    if (!Writes && !Site.isInput(Index))
      continue;
    const Task Started{
        {Site.Node, Mem.Context, nullptr, Writes}, Given, Term(1), {}, true};
    Streams(Mem).queue(Started, Argument, Stream);
    if (Writes && Mem.mayRace(Given, Site.Node))
      Mem.start(Started, Stream);
  }
}

std::optional<Value> CubModel::call(const Call &Made, const Value &,
                                    const Value &) {
  const std::optional<CubCall> Site =
      Mem.Device ? std::nullopt : cubCallOf(Made);
  if (!Site)
    return std::nullopt;
  const SmallVector<Value, 4> Arguments = Code.argumentsOf(*Site);
  if (!Now.IsReachable)
    return Value();
  CubUse Seen{{Mem.eventAt(Site->Node), *Site},
              Heap.read(Arguments[1]).amount()};
  for (const Value &Each : Arguments)
    Seen.Arguments.push_back(Heap.readingOf(Each));
  if (const auto Asked = Seen.Size ? Sizes.find(*Seen.Size) : Sizes.end();
      Asked != Sizes.end())
    Seen.SizedBy = Asked->second;
  Facts.CubUses.push_back(Seen);
  if (Arguments[0].isNull()) {
    Value Size = Value::number(Fresh.within({1, INT64_MAX}));
    Size.IsInBytes = true;
    Sizes[*Size.Number] = Site->Node;
    Heap.write(Arguments[1], Size);
  } else if (Arguments[0].Target &&
             Arguments[0].Target->Is != Memory::Kind::Unseen &&
             !Arguments[0].MayBeNull) {
    run(Seen, Arguments);
  } else {
    // It may be either of the two calls.
    for (const auto &[Index, Argument, Given] :
         llvm::enumerate(Site->Arguments, Arguments))
      if (Index > 1 && Site->isDevicePointer(Index) && Given.Target &&
          Given.Target->Where == Space::Host)
        Mem.noteAccess(Argument, Given, Access::By::Transfer, std::nullopt,
                       false, false, Site->Node, Side::Device);
    return callForeign(Mem, *Site, Arguments);
  }
  return Mem.resultOf(Site->Node);
}

std::unique_ptr<Model> makeCubModel(Machine &Mem, Evaluator &Code) {
  return std::make_unique<CubModel>(Mem, Code);
}

} // namespace clang::cudatidy
