// PyTorch's tensors: where they are, how large, and how long they live.

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/torch/TensorCells.h"
#include "checks/cuda/calls/Tensors.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

namespace {
class TensorModel : public Model {
public:
  using Model::Model;

  std::optional<Value> call(const Call &Site, const Value &Object,
                            const Value &Place) override;
  std::optional<Value> construct(const Call &Site, const Value &Place) override;
  void destroy(const Value &Place, QualType Type, const Stmt *At) override;

private:
  /// A call, with its arguments evaluated.
  struct Evaluated {
    const Call &Site;
    StringRef Name;
    SmallVector<Value, 4> Arguments;
    /// The objects of its tensors, its own first.
    SmallVector<Value, 2> Tensors;
    Value Place;
  };

  void assign(const Value &To, const Expr *Source, const Stmt *At);
  std::optional<Value> query(const Evaluated &Made);
  void change(const Evaluated &Made);
  void produce(const Evaluated &Made);
  void convert(const Evaluated &Made);
  void compute(const Evaluated &Made);
  Value allocate(const Evaluated &Made, const Term &IsCuda, Space OnHost,
                 bool MayBeAlias = false);
  Space spaceOf(const Value &Header);
  void share(const Value &Header);

  TensorCells Cells{Mem};
};
} // namespace

/// At is null if the object is new.
void TensorModel::assign(const Value &To, const Expr *Source, const Stmt *At) {
  const Value From = Code.eval(Source);
  const Value Header = Cells.headerOf(From);
  if (At && Heap.read(To) != Header)
    Cells.letGo(To, At);
  if (Source->isXValue())
    Heap.write(From, {});
  Heap.write(To, Header);
}

std::optional<Value> TensorModel::construct(const Call &Site,
                                            const Value &Place) {
  if (!isTensor(Site.Node->getType()) || Site.Arguments.size() != 1 ||
      !isTensor(Site.Arguments[0]->getType()))
    return std::nullopt;
  assign(Place, Site.Arguments[0], nullptr);
  return Place;
}

void TensorModel::destroy(const Value &Place, QualType Type, const Stmt *At) {
  if (isTensor(Type))
    Cells.letGo(Place, At);
}

std::optional<Value> TensorModel::query(const Evaluated &Made) {
  const auto &[Site, Name, Arguments, Tensors, Place] = Made;
  const Value Header = Cells.headerOf(Tensors[0]);
  const QualType Result = Site.Node->getType();
  if (yieldsData(Site))
    return Cells.elementsOf(Header, Result->getPointeeType());
  if (const std::optional<View> Accessor = viewOf(Result)) {
    Heap.write(Place.plus(Accessor->Offset),
               Cells.elementsOf(Header, Accessor->Element));
    return Place;
  }
  if (Name == "is_cuda" || Name == "is_cpu")
    return Value::number(Name == "is_cpu" ? Term(1) - Cells.isCuda(Header)
                                          : Cells.isCuda(Header));
  if (Name == "numel")
    return Value::number(
        Cells.numberAt(TensorCells::at(Header, TensorCell::Count)));
  if (const int64_t Axis =
          Arguments.size() == 1 ? Arguments[0].constant().value_or(-1) : -1;
      Name == "size" && Axis >= 0 && Axis < TensorCells::MostSizes)
    return Value::number(
        Cells.numberAt(TensorCells::at(Header, TensorCell::FirstSize, Axis)));
  if (Name == "sizes") {
    Cells.copySizes(Place, Header);
    return Place;
  }
  if (isTorchClass(Result,
                   {"Device", "TensorOptions", "DeprecatedTypeProperties"})) {
    Value Object = Place.Target ? Place : Mem.makeObject(Result, Site.Node);
    Heap.write(TensorCells::at(Object, TensorCell::IsCuda),
               Value::number(Cells.isCuda(Header)));
    Heap.write(TensorCells::at(Object, TensorCell::IsPinned), Value::number(0));
    return Object;
  }
  // Only a value of an element makes the host wait.
  if (Result->isIntegralOrEnumerationType() && !Name.starts_with("item") &&
      Name != "is_nonzero" && Tensors.size() == 1)
    return Mem.resultOf(Site.Node);
  return std::nullopt;
}

Space TensorModel::spaceOf(const Value &Header) {
  return Heap
      .readingOf(Heap.read(TensorCells::at(Header, TensorCell::Elements)))
      .space();
}

/// Another tensor may have the same elements.
void TensorModel::share(const Value &Header) {
  if (Block *Shared =
          Heap.read(TensorCells::at(Header, TensorCell::Elements)).Target)
    Shared->HasEscaped = true;
}

/// OnHost is where the elements are if the tensor is known to be for the CPU.
Value TensorModel::allocate(const Evaluated &Made, const Term &IsCuda,
                            Space OnHost, bool MayBeAlias) {
  Cells.noteAllocation();
  const std::optional<bool> IsOnDevice = Now.Path.truthOf(IsCuda);
  Memory Described{Memory::Kind::Tensor,
                   !IsOnDevice   ? Space::Unknown
                   : *IsOnDevice ? Space::Device
                                 : OnHost,
                   Family::None, Made.Site.Node};
  Described.MayBeAlias = MayBeAlias;
  if (Described.Where == Space::Host && Mem.mayRegister())
    Described.Where = Space::Unknown;
  return Cells.make(Made.Place, IsCuda, Heap.create(Described));
}

/// A factory, such as `empty`, `zeros_like` or `new_full`.
void TensorModel::produce(const Evaluated &Made) {
  const Value Like =
      Made.Tensors.empty() ? Value() : Cells.headerOf(Made.Tensors[0]);
  Term Device = Like.Target ? Cells.isCuda(Like) : 0;
  std::optional<int64_t> Pinned = 0;
  SmallVector<Value, 1> Shapes;
  for (const auto &[Argument, Given] :
       llvm::zip(Made.Site.Arguments, Made.Arguments))
    if (isTorchClass(Argument->getType(), {"TensorOptions"})) {
      Device = Cells.deviceIn(Argument, Given).value_or(Device);
      Pinned =
          Heap.read(TensorCells::at(Given, TensorCell::IsPinned)).constant();
    } else if (isTorchClass(Argument->getType(), {"ArrayRef"})) {
      Shapes.push_back(Given);
    }
  const Value Header = allocate(Made, Device,
                                !Pinned       ? Space::Unknown
                                : Pinned == 0 ? Space::Host
                                              : Space::Pinned);
  if (Made.Name.ends_with("_like") && Like.Target)
    Cells.copySizes(Header, Like);
  else if (Shapes.size() == 1)
    Cells.copySizes(Header, Shapes[0]);
}

/// A call that copies a tensor unless it is already as wanted.
void TensorModel::convert(const Evaluated &Made) {
  const Value Old = Cells.headerOf(Made.Tensors[0]);
  const Term Before = Cells.isCuda(Old);
  Term After = Made.Name == "cpu" ? 0 : Made.Name == "cuda" ? 1 : Before;
  bool MayBePinned = false;
  for (const auto &[Index, Argument, Given] :
       llvm::enumerate(Made.Site.Arguments, Made.Arguments))
    if (Index == 0)
      After = Cells.deviceIn(Argument, Given).value_or(After);
    else if (nameOf(Made.Site.Callee->getParamDecl(Index)) == "non_blocking")
      MayBePinned = !Given.isNull();
  const std::optional<bool> WasCuda = Now.Path.truthOf(Before);
  const std::optional<bool> IsNowCuda = Now.Path.truthOf(After);
  const bool Moves = WasCuda && IsNowCuda && WasCuda != IsNowCuda;
  const bool IsNeedless =
      Made.Name == "contiguous"
          ? !TU.get<Contiguity>().mayBeStrided(Made.Site.Object)
          : Made.Site.Arguments.empty() && WasCuda && !Moves;
  const Space OnHost =
      WasCuda == false
          ? spaceOf(Old) == Space::Host ? Space::Host : Space::Unknown
      : MayBePinned || After == Before ? Space::Unknown
                                       : Space::Host;
  const Value Header = allocate(Made, After, OnHost, !Moves);
  Cells.copySizes(Header, Old);
  if (!Moves)
    share(Old);
  if (IsNeedless)
    share(Header);
}

/// Any other call that yields a tensor, which may be a view.
void TensorModel::compute(const Evaluated &Made) {
  SmallVector<Term, 2> Devices;
  bool AreOnHost = true;
  for (const Value &Each : Made.Tensors) {
    const Value Header = Cells.headerOf(Each);
    Devices.push_back(Cells.isCuda(Header));
    AreOnHost &= spaceOf(Header) == Space::Host;
    share(Header);
  }
  // Only a method is sure to leave its tensor where it is.
  const bool Stays = isTensorMethod(Made.Site) && llvm::all_equal(Devices) &&
                     !Made.Name.starts_with("_") &&
                     !Made.Name.starts_with("new_") &&
                     Made.Name != "pin_memory";
  Memory Described{Memory::Kind::Tensor,
                   Stays && AreOnHost ? Space::Host : Space::Unknown,
                   Family::None, Made.Site.Node};
  Cells.make(Made.Place, Stays ? Devices[0] : Fresh.within({0, 1}),
             Heap.discover(Described));
}

/// A call that yields one of its tensors, and may have given it another shape.
void TensorModel::change(const Evaluated &Made) {
  if (llvm::is_contained({"copy_", "fill_", "zero_"}, Made.Name))
    return;
  for (const Value &Each : Made.Tensors) {
    const Value Header = Cells.headerOf(Each);
    const Term Device = Cells.isCuda(Header);
    Heap.forget(Header, std::nullopt);
    if (Made.Name != "set_data")
      Heap.write(TensorCells::at(Header, TensorCell::IsCuda),
                 Value::number(Device));
  }
}

std::optional<Value> TensorModel::call(const Call &Site, const Value &Object,
                                       const Value &Place) {
  auto Takes = [&](auto Test) {
    return llvm::any_of(Site.Arguments, [&](const Expr *Each) {
      return Test(Each->getType());
    });
  };
  const bool IsMethod = isTensorMethod(Site);
  const bool YieldsTensor = isTensor(Site.Node->getType());
  // A pointer or a function of the user's is beyond what is known here.
  if (Mem.Device || !isInTorch(Site.Callee) ||
      (!IsMethod && (Site.Object || !YieldsTensor)) ||
      Takes([&](QualType Type) {
        const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
        return Type->isPointerType() ||
               (Class && TU.isUsers(Class->getLocation()));
      }))
    return std::nullopt;
  if (Site.Callee->getOverloadedOperator() == OO_Equal &&
      Site.Object->isLValue() && Takes(isTensor)) {
    assign(Object, Site.Arguments[0], Site.Node);
    return Object;
  }

  Evaluated Made{Site, nameOf(Site.Callee), Code.argumentsOf(Site), {}, Place};
  if (!Now.IsReachable)
    return Value();
  if (IsMethod)
    Made.Tensors.push_back(Object);
  for (const auto &[Argument, Given] :
       llvm::zip(Site.Arguments, Made.Arguments))
    if (isTensor(Argument->getType()))
      Made.Tensors.push_back(Given);
  if (const std::optional<Value> Known = IsMethod ? query(Made) : std::nullopt)
    return Known;
  Now.Running.waitForAll();
  if (!YieldsTensor || Site.Node->isGLValue()) {
    if (!Made.Name.starts_with("item"))
      change(Made);
    return Mem.resultOf(Site.Node);
  }
  if (IsMethod && llvm::is_contained(
                      {"contiguous", "cpu", "cuda", "to", "toType"}, Made.Name))
    convert(Made);
  else if (Takes([](QualType Type) {
             return isTorchClass(Type, {"TensorOptions"});
           }) &&
           (Made.Tensors.empty() || IsMethod || Made.Name.ends_with("_like")))
    produce(Made);
  else
    compute(Made);
  return Place;
}

std::unique_ptr<Model> makeTensorModel(Machine &Mem, Evaluator &Code) {
  return std::make_unique<TensorModel>(Mem, Code);
}

} // namespace clang::cudatidy
