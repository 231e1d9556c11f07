// Thrust's algorithms and iterator adaptors, and the standard algorithms.

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/shared/DeviceRun.h"
#include "checks/analysis/models/shared/Foreign.h"
#include "checks/analysis/models/shared/Streams.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/uses/DeviceCode.h"

namespace clang::cudatidy {

namespace {
class AlgorithmModel : public Model {
public:
  using Model::Model;

  std::optional<Value> intercept(const Call &Site, const Value &Place) override;
  std::optional<Value> call(const Call &Site, const Value &Object,
                            const Value &Place) override;

private:
  Value callAlgorithm(const AlgorithmCall &Site, const Value &Place);
  void passOther(const AlgorithmCall &Site, const Expr *Functor,
                 const Value &Object, bool IsCalled);
  void runOnDevice(const Expr *Site, const Expr *Functor,
                   const Value &Original);
  Reading readingOfIterator(const Value &Iterator, QualType Type, Side Runs);
  SmallVector<Value> partsOfZip(const Value &Iterator, QualType Type);
  Value lengthFrom(const AlgorithmCall &Site, ArrayRef<Value> Values,
                   size_t Index);
  void useZip(const AlgorithmCall &Site, size_t Index, const Value &Iterator,
              const Value &Count);
};
} // namespace

std::optional<Value> AlgorithmModel::intercept(const Call &Site,
                                               const Value &Place) {
  const std::optional<AlgorithmCall> Known = algorithmCallOf(Site);
  return Known ? std::optional(callAlgorithm(*Known, Place)) : std::nullopt;
}

static Access::By agentOf(const AlgorithmCall &Site, const Expr *Iterator) {
  const Side Runs = Site.side();
  if (Runs == Side::Host && sideOfIterator(Iterator->getType()) == Side::Host)
    return Access::By::HostAlgorithm;
  return Runs == Side::Device &&
                 (Site.Policy || !Site.has(Algorithm::CrossesSystems))
             ? Access::By::Device
             : Access::By::Transfer;
}

/// Has an adaptor or a tuple remember the iterators that it is made of.
std::optional<Value> AlgorithmModel::call(const Call &Site, const Value &,
                                          const Value &Place) {
  const StringRef Name = nameOf(Site.Callee);
  if (!Place.Target || isInStd(Site.Callee) ||
      !llvm::is_contained({"make_transform_iterator", "make_reverse_iterator",
                           "make_permutation_iterator", "make_zip_iterator",
                           "make_tuple"},
                          Name))
    return std::nullopt;
  const SmallVector<Value, 4> Arguments = Code.argumentsOf(Site);
  // No code reads these cells by offset, so any that are inside it will do.
  int64_t Offset = 0;
  for (const auto &[Argument, Given] : llvm::zip(Site.Arguments, Arguments)) {
    const QualType Type = Argument->getType();
    SmallVector<Value> Inner{Given};
    if (pointeeOf(Type).isNull())
      Inner = Heap.pointersIn(Given, sizeOf(Type, TU.AST));
    else if (Argument->isGLValue() && !Type->isArrayType())
      Inner = {Heap.read(Given)};
    for (const Value &Each : Inner)
      Heap.write(Place.plus(++Offset), Each);
    // The other argument is a function object.
    if (Name == "make_transform_iterator")
      break;
  }
  return callForeign(Mem, Site, Arguments);
}

/// For an adaptor, that of an iterator inside it that is on the wrong side.
Reading AlgorithmModel::readingOfIterator(const Value &Iterator, QualType Type,
                                          Side Runs) {
  if (!pointeeOf(Type).isNull())
    return Heap.readingOf(Iterator);
  if (isInThrust(Type->getAsCXXRecordDecl()))
    for (const Value &Inner : Heap.pointersIn(Iterator, sizeOf(Type, TU.AST)))
      if (const Reading Seen = Heap.readingOf(Inner);
          Seen.space() == (Runs == Side::Device ? Space::Host : Space::Device))
        return Seen;
  return {};
}

/// The types of the iterators in a zip.
static ArrayRef<TemplateArgument> typesInZip(QualType Type) {
  const QualType Tuple = typeArgument(thrustInstance(Type, "zip_iterator"), 0);
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Tuple.isNull() ? nullptr : Tuple->getAsCXXRecordDecl());
  if (!Class)
    return {};
  const ArrayRef<TemplateArgument> All = Class->getTemplateArgs().asArray();
  return All[0].getKind() == TemplateArgument::Pack ? All[0].getPackAsArray()
                                                    : All;
}

/// The pointers of a zip whose parts all move through memory in step, or have
/// none.
SmallVector<Value> AlgorithmModel::partsOfZip(const Value &Iterator,
                                              QualType Type) {
  size_t Count = 0;
  for (const TemplateArgument &Each : typesInZip(Type))
    if (!pointeeOf(Each.getAsType()).isNull())
      ++Count;
    else if (!llvm::is_contained(
                 {"counting_iterator", "constant_iterator", "discard_iterator",
                  "null_type"},
                 nameOf(Each.getAsType()->getAsCXXRecordDecl())))
      return {};
  SmallVector<Value> Parts =
      Count == 0 ? SmallVector<Value>()
                 : Heap.pointersIn(Iterator, sizeOf(Type, TU.AST));
  return Parts.size() == Count ? Parts : SmallVector<Value>();
}

/// The length of the range that starts at an argument.
Value AlgorithmModel::lengthFrom(const AlgorithmCall &Site,
                                 ArrayRef<Value> Values, size_t Index) {
  if (Index + 1 >= Values.size())
    return {};
  if (Site.operand(Index + 1) == Operand::Count)
    return Values[Index + 1];
  const QualType Type = Site.Arguments[Index]->getType();
  if (typesInZip(Type).empty())
    return Mem.arithmetic(BO_Sub, Values[Index + 1], Values[Index], Type,
                          TU.AST.LongTy);
  // Only its first part counts.
  const QualType Leader = typesInZip(Type)[0].getAsType();
  const SmallVector<Value> First = partsOfZip(Values[Index], Type);
  const SmallVector<Value> Last = partsOfZip(Values[Index + 1], Type);
  return First.empty() || Last.empty() || pointeeOf(Leader).isNull()
             ? Value()
             : Mem.arithmetic(BO_Sub, Last[0], First[0], Leader, TU.AST.LongTy);
}

/// A function object may leave a part unread, so only the lengths are noted.
void AlgorithmModel::useZip(const AlgorithmCall &Site, size_t Index,
                            const Value &Iterator, const Value &Count) {
  const Expr *Argument = Site.Arguments[Index];
  for (const Value &Each : Count.amount()
                               ? partsOfZip(Iterator, Argument->getType())
                               : SmallVector<Value>())
    if (const auto Stride = sizeOf(Each.Target->Type, TU.AST);
        Stride && Each.Target->Is == Memory::Kind::Elements)
      Mem.noteAccess(Argument, Each, Access::By::Transfer,
                     *Count.Number * *Stride, false, false, Site.Node);
}

void AlgorithmModel::runOnDevice(const Expr *Site, const Expr *Functor,
                                 const Value &Original) {
  const CXXRecordDecl *Class = Functor->getType()->getAsCXXRecordDecl();
  DeviceRun Run(Mem, Site);
  const Value Object = Run.copyOf(Original, Functor->getType());
  Run.follow(Functor, Object, [&] {
    if (const FunctionDecl *Body =
            Code.callOperatorOf(Functor->getType(), Site)) {
      Code.follow(Body, Site, Object, {});
      return;
    }
    CallTree Tree(TU);
    Tree.addCallOperators(Functor->getType());
    for (const FieldDecl *Field : Class->fields())
      if (Field->getType()->isPointerOrReferenceType() &&
          (Class->isLambda() || !Tree.mentions(Field).empty()))
        Run.noteUse(nullptr, Heap.read(Mem.fieldOf(Object, Field)), false,
                    false);
    Run.mayWriteAll();
  });
}

/// An operand that is no iterator, such as a function object.
void AlgorithmModel::passOther(const AlgorithmCall &Site, const Expr *Functor,
                               const Value &Object, bool IsCalled) {
  const QualType Type = Functor->getType();
  if (Type->isFunctionPointerType() || Type->isFunctionType())
    Mem.callUnseen(nullptr, {});
  // A value may be stored in the range.
  if (Type->isPointerType())
    Mem.giveAway(Object);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || !TU.isUsers(Class->getLocation()))
    return;
  if (Site.side() == Side::Device && !Mem.Device)
    return runOnDevice(Site.Node, Functor, Object);
  // The first call is seen as it is; the others may change anything.
  if (const FunctionDecl *Body =
          Site.side() == Side::Host && IsCalled
              ? Code.callOperatorOf(Functor->getType(), Site.Node)
              : nullptr) {
    const State Before = Now;
    Code.follow(Body, Site.Node, Object, {});
    Heap.join(Before);
  }
  Mem.callUnseen(nullptr, Object);
}

/// Whether the stream of a policy that was made earlier can be evaluated now.
static bool isStillTheSame(const Expr *Stream, const AlgorithmCall &Site,
                           const Unit &TU) {
  if (TU.encloses(Site.Node, Stream->getBeginLoc()))
    return true;
  const ValueDecl *Variable = variableOf(Stream);
  return Variable &&
         llvm::none_of(TU.Code.references(Variable), [&](const Expr *Use) {
           return isa_and_nonnull<BinaryOperator>(TU.Code.parent(Use));
         });
}

Value AlgorithmModel::callAlgorithm(const AlgorithmCall &Site,
                                    const Value &Place) {
  const std::optional<const Expr *> On =
      Site.Policy ? streamOfPolicy(Site.Policy, TU) : std::nullopt;
  const Expr *StreamNode = On.value_or(nullptr);
  Value Stream = On == nullptr ? Value::number(0) : Value();
  if (StreamNode && isStillTheSame(StreamNode, Site, TU))
    Stream = Code.valueOf(StreamNode);
  Streams(Mem).noteHandle(StreamNode, Stream);
  Stream = Streams(Mem).resolve(Stream);
  AlgorithmUse Seen{Mem.eventAt(Site.Node), Site};
  SmallVector<Value, 6> Values;
  for (const Expr *Argument : Site.Arguments) {
    Values.push_back(Code.valueOf(Argument));
    Seen.Arguments.push_back(
        readingOfIterator(Values.back(), Argument->getType(), Site.side()));
    Seen.IsGuarded |= Mem.eventAt(Site.Node, Values.back()).IsGuarded;
  }
  if (!Now.IsReachable)
    return {};
  if (!Mem.Device)
    Facts.Algorithms.push_back(std::move(Seen));
  if (Site.side() != Side::Host)
    Now.Running.waitForAll();

  auto LengthFrom = [&](size_t Index) {
    return lengthFrom(Site, Values, Index);
  };
  Value Length = LengthFrom(0);
  if (Site.has(Algorithm::JoinsRanges))
    Length = Mem.arithmetic(BO_Add, Length, LengthFrom(2), TU.AST.LongTy,
                            TU.AST.LongTy);
  Value Result;
  for (const auto &[Index, Argument, Given] :
       llvm::enumerate(Site.Arguments, Values)) {
    const Operand Use = Site.operand(Index);
    const QualType Type = Argument->getType();
    const bool IsRange = Use == Operand::First || Use == Operand::FirstChanged;
    const bool IsOutput = Use == Operand::Output || Use == Operand::Answers ||
                          Use == Operand::SomeOutput;
    const Value Count =
        IsRange                   ? LengthFrom(Index)
        : Use == Operand::Answers ? LengthFrom(2)
        : (Use == Operand::SomeOutput || Use == Operand::Lookup) &&
                !Length.isNull()
            ? Value()
            : Length;
    if (!Site.isIterator(Index) || pointeeOf(Type).isNull()) {
      if (Site.isIterator(Index) && Use != Operand::Last)
        useZip(Site, Index, Given, Count);
      passOther(Site, Argument, Given, !Length.isNull());
      continue;
    }
    if (Use == Operand::Last)
      continue;
    const std::optional<int64_t> Stride = sizeOf(pointeeOf(Type), TU.AST);
    const bool Writes = Site.writes(Index);

    Mem.noteAccess(Argument, Given, agentOf(Site, Argument),
                   Count.amount() && Stride
                       ? std::optional(*Count.Number * *Stride)
                       : std::nullopt,
                   !Writes, Writes, Site.Node);
    if (Writes)
      Heap.forget(Given, std::nullopt);
    // The pointers in a range may be copied to an output.
    else if (llvm::any_of(llvm::seq(Values.size()),
                          [&](size_t Each) { return Site.writes(Each); }))
      for (const Value &Inner : Heap.pointersIn(Given, std::nullopt))
        Mem.giveAway(Inner);
    if (Writes && Site.returnsEarly() &&
        (Site.Node->getType()->isVoidType() ||
         Site.has(Algorithm::KnowsItsEnd)) &&
        Mem.mayRace(Given, Site.Node))
      Mem.start({{Site.Node, Mem.Context, StreamNode, true}, Given}, Stream);
    // This returns a pair of iterators.
    if (Index == 0 && Site.Row->Name == "minmax_element")
      for (const int64_t Offset :
           {int64_t{0}, sizeOf(Type, TU.AST).value_or(0)})
        Heap.write(Place.plus(Offset),
                   Given.plus(Fresh.any() * Stride.value_or(1)));
    if (IsOutput ? Site.has(Algorithm::ReturnsOutput) || Use == Operand::Answers
                 : Index == 0 && Site.has(Algorithm::ReturnsInput))
      Result =
          Given.plus(Length.isNull() ? 0 : Fresh.any() * Stride.value_or(1));
  }
  return Result.Target && isScalar(Site.Node->getType())
             ? Result
             : Mem.resultOf(Site.Node);
}

std::unique_ptr<Model> makeAlgorithmModel(Machine &Mem, Evaluator &Code) {
  return std::make_unique<AlgorithmModel>(Mem, Code);
}

} // namespace clang::cudatidy
