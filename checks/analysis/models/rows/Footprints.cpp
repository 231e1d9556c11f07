#include "checks/analysis/models/rows/Footprints.h"
#include "checks/analysis/models/shared/Streams.h"
#include "checks/cuda/types/Elements.h"

namespace clang::cudatidy {

Role Footprints::roleAt(size_t Index) const {
  return Index < std::min(Arguments.size(), Site.Api->Roles.size())
             ? Site.Api->Roles[Index]
             : Role::Other;
}

Side Footprints::sideOfContext() {
  const auto Which =
      Heap.read(cellOf(given(Role::Context), ContextCell::Side)).constant();
  return !Which ? Side::Unknown : Which == 0 ? Side::Host : Side::Device;
}

std::optional<Term> Footprints::statedBytes(QualType Element) {
  std::optional<Term> Bytes = given(Role::Bytes).amount();
  if (Site.Api->position(Role::Count) < 0)
    return Site.Api->Matrices.empty() ? Bytes : std::nullopt;
  if (Site.Api->Unit != 0)
    Bytes = Site.Api->Unit;
  else if (!Site[Role::Bytes] && !Element.isNull())
    Bytes = Element->isVoidType() ? 1 : sizeOf(Element, TU.AST);
  const std::optional<Term> Count = given(Role::Count).amount();
  return Bytes && Count ? std::optional(Fresh.product(*Bytes, *Count))
                        : std::nullopt;
}

std::optional<Term> Footprints::elementBytes(size_t Index) {
  if (Site[Role::Bytes])
    return given(Role::Bytes).amount();
  if (roleAt(Index + 1) != Role::Type)
    return sizeOf(pointeeOf(Site.Arguments[Index]->getType()), TU.AST);
  const std::optional<int64_t> Code = Arguments[Index + 1].constant();
  const std::optional<NumberFormat> Format =
      Code ? formatOfDataType(*Code) : std::nullopt;
  return Format ? std::optional<Term>(Format->Bytes) : std::nullopt;
}

/// From the start of the first of Count rows to the end of the last.
std::optional<Term> Footprints::span(size_t StepAt, size_t LengthAt,
                                     const std::optional<Term> &Count) {
  const std::optional<Term> Step = Arguments[StepAt].amount();
  const std::optional<Term> Length = Arguments[LengthAt].amount();
  if (Count == Term() || Length == Term())
    return Term();
  Facts.RowSpacings.push_back({Mem.eventAt(Site.Arguments[StepAt]), Site.Node,
                               Site.Arguments[LengthAt], Step, Length});
  return Step && Length && Count
             ? std::optional(Fresh.product(*Count - 1, *Step) + *Length)
             : std::nullopt;
}

void Footprints::measureMatrix(const Matrix &Shape, Footprint &Operand) {
  Operand.IsDense = false;
  const std::optional<int64_t> Turn =
      Shape.Transposed < 0 ? 0 : Arguments[Shape.Transposed].constant();
  if (!Turn || std::cmp_greater_equal(Shape.Leading, Arguments.size()))
    return;
  const int Rows = Turn == 0 ? Shape.Rows : Shape.Columns;
  const int Columns = Turn == 0 ? Shape.Columns : Shape.Rows;
  std::optional<Term> Elements;
  if (!Shape.IsVector)
    Elements = span(Shape.Leading, Rows, Arguments[Columns].amount());
  else if (const auto Step = Arguments[Shape.Leading].constant();
           Step > 0 && Arguments[Rows].amount())
    Elements = (*Arguments[Rows].Number - 1) * *Step + 1;
  if (const std::optional<Term> Unit = elementBytes(Shape.Operand);
      Unit && Elements)
    Operand.Bytes = Fresh.product(*Elements, *Unit);
}

void Footprints::measureTransform(size_t Index, Footprint &Operand) {
  auto IsReal = [&](const Expr *Each) {
    return Each->getType()->getPointeeType()->isRealFloatingType();
  };
  const bool IsSpectrum =
      !IsReal(Operand.Argument) &&
      (IsReal(Site[Role::Source]) || IsReal(Site[Role::Destination]));
  const std::optional<Term> Points =
      Heap.read(cellOf(given(Role::Context), IsSpectrum
                                                 ? ContextCell::HalfPoints
                                                 : ContextCell::Points))
          .amount();
  if (const std::optional<Term> Unit = elementBytes(Index); Unit && Points)
    Operand.Bytes = Fresh.product(*Points, *Unit);
}

void Footprints::measure(size_t Index, Footprint &Operand) {
  const auto Shape = llvm::find_if(Site.Api->Matrices, [&](const Matrix &Each) {
    return std::cmp_equal(Each.Operand, Index);
  });
  const QualType Element = pointeeOf(Operand.Argument->getType());
  if (roleAt(Index) == Role::Factor || roleAt(Index) == Role::Answer) {
    Operand.Bytes = sizeOf(Element, TU.AST);
  } else if (Shape != Site.Api->Matrices.end()) {
    measureMatrix(*Shape, Operand);
  } else if (Site.Api->Of == Library::Cufft) {
    measureTransform(Index, Operand);
  } else if (roleAt(Index + 1) == Role::Pitch && Site[Role::Height]) {
    Operand.IsDense = false;
    Operand.Bytes = span(Index + 1, Site.Api->position(Role::Width),
                         given(Role::Height).amount());
  } else if (const auto Stride = roleAt(Index + 1) == Role::Stride
                                     ? Arguments[Index + 1].constant()
                                     : 1;
             Stride == 1) {
    Operand.Bytes = statedBytes(Element);
  } else {
    Operand.IsDense = false;
    const std::optional<Term> Count = given(Role::Count).amount();
    const std::optional<Term> Unit = elementBytes(Index);
    if (Count == Term())
      Operand.Bytes = Term();
    else if (Stride >= 0 && Count && Unit)
      Operand.Bytes = Fresh.product((*Count - 1) * *Stride + 1, *Unit);
  }
}

void Footprints::addDescribed(SmallVectorImpl<Footprint> &All) {
  const Expr *Argument = Site[Role::Description];
  auto Read = [&](StringRef Name) {
    const FieldDecl *Field = fieldNamed(pointeeOf(Argument->getType()), Name);
    return Field ? Heap.read(Mem.fieldOf(given(Role::Description), Field))
                 : Value();
  };
  const std::optional<int64_t> Kind = Read("kind").constant();
  for (const Role Operand : {Role::Destination, Role::Source}) {
    const bool Reads = Operand == Role::Source;
    Streams(Mem).noteHandle(Argument, Read(Reads ? "srcArray" : "dstArray"));
    // The pointer is the first member of a cudaPitchedPtr.
    Footprint Made{Argument,     Read(Reads ? "srcPtr" : "dstPtr"),
                   std::nullopt, Reads,
                   !Reads,       false};
    if (const auto OnDevice =
            Kind ? kindSaysDevice(*Kind, Operand) : std::nullopt)
      Made.Expected = *OnDevice ? Side::Device : Side::Host;
    All.push_back(Made);
  }
}

void Footprints::addBatch(SmallVectorImpl<Footprint> &All) {
  constexpr int64_t MostCopies = 8;
  const int64_t Count = given(Role::Count).constant().value_or(0);
  for (const Role Table : {Role::Destinations, Role::Sources}) {
    const bool Reads = Table == Role::Sources;
    if (Count == 0 || Count > MostCopies)
      for (const Value &Each : Heap.pointersIn(given(Table), std::nullopt)) {
        Mem.giveAway(Each);
        Heap.forget(Each, std::nullopt);
      }
    for (const int64_t Index :
         llvm::seq(std::clamp<int64_t>(Count, 0, MostCopies))) {
      auto EntryOf = [&](Role Which) {
        return Heap.read(Mem.advance(given(Which), Site[Which]->getType(),
                                     Value::number(Index)));
      };
      All.push_back({Site[Table], EntryOf(Table), EntryOf(Role::Sizes).amount(),
                     Reads, !Reads});
    }
  }
}

SmallVector<Footprint> Footprints::all() {
  using enum Role;
  SmallVector<Footprint> All;
  if (Site[Description])
    addDescribed(All);
  if (Site[Sizes])
    addBatch(All);
  for (const auto &[Index, Argument, Pointer] :
       llvm::enumerate(Site.Arguments, Arguments)) {
    const Role Use = roleAt(Index);
    Footprint Made{
        Argument, Pointer, std::nullopt,
        llvm::is_contained({Source, Updated, Factor}, Use),
        llvm::is_contained({Destination, Updated, Generated, Answer}, Use)};
    if (!Made.Reads && !Made.Writes)
      continue;
    if (Argument->getType()->isRecordType())
      Made.Pointer = Heap.read(Pointer);
    if (llvm::is_contained({Factor, Generated, Answer}, Use))
      Made.Expected = sideOfContext();
    else if (Site.Api->Does == Effect::Compute ||
             llvm::is_contained(Site.Api->OnDevice, Use))
      Made.Expected = Side::Device;
    // It is delivered by a copy, which can reach both sides.
    if (Use == Answer && Made.Expected == Side::Host)
      Made.Expected = Side::Unknown;
    measure(Index, Made);
    All.push_back(std::move(Made));
  }
  return All;
}

} // namespace clang::cudatidy
