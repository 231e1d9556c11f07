// Prints the model of each kernel, and what its launches bind.

#include "checks/analysis/kernel/Kernels.h"
#include "checks/core/Dumps.h"

namespace clang::cudatidy::kernel {

namespace {
class KernelDump {
public:
  KernelDump(Unit &TU, const Lowered &Code, std::string &Text)
      : TU(TU), Code(Code), Kernel(Code.Kernel), Text(Text) {}

  void addRegion(unsigned Index, unsigned Depth);
  void addLaunch(const Binding &Bound);

private:
  std::string spell(const Term &Number, bool IsHosts = false);
  std::string spell(const Atom *Unknown, bool IsHosts);
  std::string spell(const Step &Next);
  std::string spellArrival(unsigned Index, unsigned Arrival);
  std::string lineOf(Place At) {
    return At == 0
               ? ""
               : formatv("  @{0}",
                         TU.locate(Code.Origins[At].Node->getBeginLoc()).Line)
                     .str();
  }

  Unit &TU;
  const Lowered &Code;
  const Model &Kernel;
  std::string &Text;
  llvm::DenseMap<const Atom *, unsigned> Numbers;
};
} // namespace

std::string KernelDump::spell(const Atom *Unknown, bool IsHosts) {
  static constexpr std::array<StringRef, 4> Names{"threadIdx", "blockIdx",
                                                  "blockDim", "gridDim"};
  const Meaning Means = IsHosts ? Meaning() : Kernel.meaningOf(Unknown);
  if (Means.Is == Meaning::Kind::Coordinate)
    return formatv("{0}.{1}", Names[Means.Index], "xyz"[Means.Position]);
  if (Means.Is == Meaning::Kind::Input)
    return Kernel.Inputs[Means.Index].Name;
  return formatv(
      "{0}{1}", IsHosts ? '$' : '%',
      Numbers.try_emplace(Unknown, Numbers.size() + 1).first->second);
}

std::string KernelDump::spell(const Term &Number, bool IsHosts) {
  constexpr unsigned Deepest = 4;
  return unwrapped(Number).spell(
      [&](const Atom *Unknown) { return spell(Unknown, IsHosts); }, Deepest);
}

std::string KernelDump::spellArrival(unsigned Index, unsigned Arrival) {
  const Region &Target = Kernel.Regions[Index];
  std::string Moves;
  for (const auto &[Each, Value] :
       llvm::zip(Target.Merged, Target.Arrivals[Arrival]))
    if (Kernel.meaningOf(Each).IsNeeded) {
      Moves += (Moves.empty() ? " with " : ", ") + spell(Each, false);
      Moves += " = " + spell(Value);
    }
  return Moves;
}

std::string KernelDump::spell(const Step &Next) {
  static constexpr std::array<StringRef, 5> Uses{"read", "write", "update",
                                                 "atomic", "collective"};
  static constexpr std::array<StringRef, 4> Waits{"barrier", "warp sync",
                                                  "warp call", "unseen code"};
  if (const auto *Use = std::get_if<Touch>(&Next)) {
    const Access &Made = Kernel.Accesses[Use->Access];
    std::string Line = formatv(
        "{0} {1} bytes of {2} at {3}", Uses[llvm::to_underlying(Made.How)],
        Made.Bytes, Kernel.Buffers[Made.Buffer].Name, spell(Made.Offset));
    if (const Atom *Loaded = Made.Value.soleAtom();
        !Made.writes() && Kernel.meaningOf(Loaded).IsNeeded)
      Line += " into " + spell(Loaded, false);
    return Line + lineOf(Made.At);
  }
  if (const auto *Call = std::get_if<Wait>(&Next))
    return Waits[llvm::to_underlying(Call->Is)].str() + lineOf(Call->At);
  if (const auto *Jump = std::get_if<Leave>(&Next)) {
    std::string Line =
        formatv("{0} #{1}",
                Kernel.Regions[Jump->Region].Is == Region::Kind::Loop ? "repeat"
                                                                      : "leave",
                Jump->Region);
    if (!Jump->Condition.constant())
      Line += (Jump->When ? " if " : " unless ") + spell(Jump->Condition);
    return Line + spellArrival(Jump->Region, Jump->Arrival) + lineOf(Jump->At);
  }
  if (const auto *End = std::get_if<Halt>(&Next))
    return End->IsTrap ? "trap" : "not modelled from here";
  return {};
}

void KernelDump::addRegion(unsigned Index, unsigned Depth) {
  static constexpr std::array<StringRef, 3> Kinds{"block", "function", "loop"};
  const Region &Part = Kernel.Regions[Index];
  auto Add = [&](unsigned Indent, const std::string &Line) {
    if (!Line.empty())
      Text += std::string(2UL * Indent, ' ') + Line + "\n";
  };
  Add(Depth,
      formatv("{0} #{1}{2}{3}", Kinds[llvm::to_underlying(Part.Is)], Index,
              Part.Is == Region::Kind::Loop ? spellArrival(Index, 0) : "",
              lineOf(Part.At)));
  for (const Step &Next : Part.Body)
    if (const auto *Inner = std::get_if<Enter>(&Next))
      addRegion(Inner->Region, Depth + 1);
    else
      Add(Depth + 1, spell(Next));
}

void KernelDump::addLaunch(const Binding &Bound) {
  if (!Bound.Start)
    return;
  Text += formatv("  launch  @{0}\n",
                  TU.locate(Bound.Start->Node->getBeginLoc()).Line);
  for (const auto &[Name, Sizes] :
       {std::pair("grid", &Bound.Grid), std::pair("block", &Bound.Block)}) {
    SmallVector<std::string> Parts;
    for (const Term &Each : *Sizes)
      Parts.push_back(spell(Each, true));
    Text += formatv("    {0} ({1})\n", Name, llvm::join(Parts, ", "));
  }
  for (const auto &[Each, Given] : llvm::zip(Kernel.Inputs, Bound.Inputs))
    if (Each.IsSize)
      Text += formatv("    {0} = {1}\n", Each.Name, spell(Given, true));
  for (const auto &[Each, Room] : llvm::zip(Kernel.Buffers, Bound.Rooms))
    if (Room && !Each.Bytes)
      Text += formatv("    {0} has {1} bytes\n", Each.Name,
                      spell(Room->After, true));
}

} // namespace clang::cudatidy::kernel

std::string clang::cudatidy::dumpKernels(Unit &TU) {
  std::string Text;
  Kernels &All = TU.get<Kernels>();
  for (const FunctionDecl *Function : All.all())
    if (const Kernels::Entry *Known = All.entryOf(Function)) {
      Text += formatv("kernel {0}\n", Known->Code->Kernel.Name);
      kernel::KernelDump Dump(TU, *Known->Code, Text);
      Dump.addRegion(0, 1);
      for (const kernel::Binding &Each : Known->Bindings)
        Dump.addLaunch(Each);
    }
  return Text;
}
