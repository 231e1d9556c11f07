#include "checks/analysis/kernel/Sharing.h"
#include "checks/analysis/summary/format/Nodes.h"
#include "checks/analysis/summary/format/TermArchive.h"

namespace clang::cudatidy::kernel {

static constexpr llvm::StringLiteral KeyPrefix = "model:";

CUDA_TIDY_FIELDS(Slot, Argument, Offset)
CUDA_TIDY_FIELDS(Buffer, Is, Name, Bytes, Pointer, Address, IsLost, IsWritten)
CUDA_TIDY_FIELDS(Input, Name, Given, Is, IsSize, IsInteger, IsAligned)
CUDA_TIDY_FIELDS(Meaning, Is, Index, Position, IsNeeded)
CUDA_TIDY_FIELDS(Touch, Use)
CUDA_TIDY_FIELDS(Wait, Is, At, Mask, Lanes, HasLiteralMask)
CUDA_TIDY_FIELDS(Product, At, Value, Type)
CUDA_TIDY_FIELDS(Begin, At, Depth)
CUDA_TIDY_FIELDS(Enter, Inner)
CUDA_TIDY_FIELDS(Leave, Outer, Arrival, Condition, When, At, IsLoopTest)
CUDA_TIDY_FIELDS(Halt, IsTrap)
CUDA_TIDY_FIELDS(Region, Is, At, Body, Merged, Arrivals, FirstAtom, Exit,
                 OuterLoop, HasOtherExits, Waits)
CUDA_TIDY_FIELDS(Formula, At, Value)

// These two leave out their pointers to guards, which go as positions.
inline auto fieldsOf(Guard &Test) {
  auto &[Condition, Holds, At, IsLoopTest, Outer, Depth] = Test;
  return std::tie(Condition, Holds, At, IsLoopTest, Depth);
}

inline auto fieldsOf(Access &Use) {
  auto &[At, In, Offset, Bytes, How, Value, IsVolatile, Guards, Loop] = Use;
  return std::tie(At, In, Offset, Bytes, How, Value, IsVolatile, Loop);
}

/// The atoms go ahead of the rest.
inline auto fieldsOf(Model &Kernel) {
  auto &[Name, Terms, Meanings, Inputs, Buffers, Accesses, Formulas, Regions,
         Guards, Coordinates, Read, Rounding, MostThreads, HasProtocol, HasGaps,
         Waits] = Kernel;
  return std::tie(Name, Meanings, Inputs, Buffers, Accesses, Formulas, Regions,
                  Guards, Read, MostThreads, HasProtocol, HasGaps, Waits);
}

static std::vector<const Guard **> guardLinksIn(Model &Kernel) {
  std::vector<const Guard **> Links;
  Links.reserve(Kernel.Guards.size());
  for (Guard &Each : Kernel.Guards)
    Links.push_back(&Each.Outer);
  for (Access &Each : Kernel.Accesses)
    Links.push_back(&Each.Guards);
  return Links;
}

uint64_t bitsOf(Fault::Kind Is) {
  using enum Fault::Kind;
  const Fault::Kind First =
      Is <= Unguarded                               ? OutOfBounds
      : Is >= IgnoresThreads && Is <= UnusedCounter ? IgnoresThreads
      : Is >= LostUpdate && Is <= ScatteredUpdate   ? LostUpdate
                                                    : Is;
  // A wrong formula also shows as any other fault.
  return First == IgnoresThreads ? UINT64_MAX
                                 : uint64_t{1} << llvm::to_underlying(First);
}

Exported lend(const Lowered &Code, uint64_t Faulty, Unit &TU) {
  summary::NodeWriter Places(TU);
  std::vector<std::array<unsigned, 3>> Origins;
  Origins.reserve(Code.Origins.size());
  for (const auto &[Node, Function, Caller] : Code.Origins)
    Origins.push_back({Places.add(Node), Places.add(Function), Caller});
  llvm::DenseMap<const Guard *, unsigned> Positions;
  for (const Guard &Each : Code.Kernel.Guards)
    Positions.try_emplace(&Each, Positions.size() + 1);

  TermPacker Out(Code.Kernel.Terms);
  Out.put(Code.Kernel, Places.Nodes, Origins, Code.Effort, Faulty);
  for (const Guard **Link : guardLinksIn(const_cast<Model &>(Code.Kernel)))
    Out.put(Positions.lookup(*Link));
  return Places.seal(KeyPrefix.str() + TU.get<Elsewhere>().keyOf(Code.Function),
                     std::move(Out.Bytes));
}

std::unique_ptr<Lowered> borrow(const FunctionDecl *Kernel, Unit &TU,
                                uint64_t &Faulty) {
  const Answer *Given = TU.get<Elsewhere>().askAbout(Kernel, KeyPrefix);
  if (!Given)
    return nullptr;
  auto Code = std::make_unique<Lowered>(Kernel);
  std::vector<summary::Node> Nodes;
  std::vector<std::array<unsigned, 3>> Origins;
  TermUnpacker In(Given->Body, Code->Kernel.Terms);
  In.take(Code->Kernel, Nodes, Origins, Code->Effort, Faulty);
  for (const Guard **Link : guardLinksIn(Code->Kernel))
    if (const uint64_t Position = In.count())
      *Link = &Code->Kernel.Guards[Position - 1];
  if (!In.finish())
    return nullptr;

  summary::NodeReader Places(TU, *Given, std::move(Nodes));
  Code->Origins.clear();
  for (const auto &[Node, Function, Caller] : Origins)
    Code->Origins.push_back(
        {Places.expression(Node),
         cast_or_null<FunctionDecl>(Places.declaration(Function)), Caller});
  return Code;
}

} // namespace clang::cudatidy::kernel
