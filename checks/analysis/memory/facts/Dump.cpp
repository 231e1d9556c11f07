// What --dump=memory prints.

#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Dumps.h"
#include "llvm/Support/Path.h"

namespace clang::cudatidy {

namespace {

/// One line for each event, in the order of the source.
class MemoryDump {
public:
  explicit MemoryDump(Unit &TU);

  std::string text();

private:
  std::string spell(const std::optional<Term> &Number);
  std::string spell(const Reading &Seen);
  std::string spell(ArrayRef<Reading> Arguments);
  std::string spell(const std::array<std::optional<Term>, 3> &Sizes);
  std::string spell(const Access &Use);
  std::string circumstances(const Event &Seen);
  void add(const Event &Seen, llvm::function_ref<std::string()> Text);
  unsigned lineOf(const Stmt *Node) {
    return TU.locate(Node->getBeginLoc()).Line;
  }

  Unit &TU;
  /// Unknowns are numbered anew on each line, so that lines do not depend on
  /// each other.
  llvm::DenseMap<const Atom *, unsigned> Numbers;
  std::vector<Note> Lines;
};

std::string MemoryDump::spell(const std::optional<Term> &Number) {
  return !Number ? "?" : Number->spell([&](const Atom *Which) {
    return "$" +
           std::to_string(
               Numbers.try_emplace(Which, Numbers.size() + 1).first->second);
  });
}

std::string MemoryDump::spell(const Reading &Seen) {
  static constexpr StringRef Lives[] = {"alive", "uncertain", "freed",
                                        "destroyed", "reallocated"};
  if (!Seen.Target)
    return spell(Seen.Number);
  if (Seen.space() == Space::Unknown)
    return Seen.is(Memory::Kind::Stream) ? "handle" : "unknown";
  const std::vector<Note> Trace = trace(TU, Seen);
  const std::string Offset = spell(Seen.Number);
  return formatv(
      "[{0}, {1}, byte {2} of {3}{4}]", describe(Seen.space()),
      Lives[llvm::to_underlying(Seen.Now.State)], Offset, spell(Seen.Now.Size),
      Trace.empty() ? ""
                    : ", from line " + std::to_string(Trace.back().Where.Line));
}

std::string MemoryDump::spell(ArrayRef<Reading> Arguments) {
  SmallVector<std::string> Parts;
  for (const Reading &Each : Arguments)
    Parts.push_back(spell(Each));
  return "(" + llvm::join(Parts, ", ") + ")";
}

std::string MemoryDump::spell(const std::array<std::optional<Term>, 3> &Sizes) {
  SmallVector<std::string> Parts;
  for (const std::optional<Term> &Each : Sizes)
    Parts.push_back(spell(Each));
  return "(" + llvm::join(Parts, ", ") + ")";
}

std::string MemoryDump::spell(const Access &Use) {
  static constexpr StringRef Agents[] = {"host", "host algorithm", "device",
                                         "transfer"};
  const std::string Bytes = spell(Use.Bytes);
  return formatv("{0} {1} {2} bytes at {3}{4}",
                 Agents[llvm::to_underlying(Use.Agent)],
                 Use.Reads && Use.Writes ? "updates"
                 : Use.Reads             ? "reads"
                 : Use.Writes            ? "writes"
                                         : "may use",
                 Bytes, spell(Use.Pointer),
                 Use.Racing ? ", racing with line " +
                                  std::to_string(lineOf(Use.Racing->Site))
                            : "");
}

std::string MemoryDump::circumstances(const Event &Seen) {
  static constexpr StringRef Relations[] = {" >= 0", " == 0", " != 0"};
  std::string Text = Seen.IsGuarded ? "; under a flag" : "";
  const auto Facts = Seen.Path.facts();
  for (const PathCondition::Fact *Each : llvm::reverse(Facts)) {
    Text += (Each == Facts.back() ? "; if " : " and ") + spell(Each->About);
    Text += Relations[llvm::to_underlying(Each->That)];
  }
  for (const Activation *Each = Seen.Context; Each; Each = Each->Caller)
    Text += formatv("; called from line {0}", lineOf(Each->Site));
  return Text;
}

void MemoryDump::add(const Event &Seen,
                     llvm::function_ref<std::string()> Text) {
  Numbers.clear();
  const std::string What = Text();
  Lines.push_back(
      {TU.locate(Seen.Node->getBeginLoc()), What + circumstances(Seen)});
}

MemoryDump::MemoryDump(Unit &TU) : TU(TU) {
  const MemoryFacts &Facts = TU.get<MemoryFacts>();
  for (const ApiUse &Use : Facts.ApiUses)
    add(Use,
        [&] { return "call " + Use.Site.Api->Name + spell(Use.Arguments); });
  for (const AlgorithmUse &Use : Facts.Algorithms)
    add(Use, [&] { return "call " + Use.Site.name() + spell(Use.Arguments); });
  for (const LaunchUse &Use : Facts.Launches)
    add(Use, [&] {
      std::string Text = "launch " + nameOf(Use.Site.Callee).str();
      Text += "<<<" + spell(Use.Grid);
      Text += ", " + spell(Use.Block);
      Text += ", " + spell(Use.SharedBytes) + ">>>";
      return Text + spell(Use.Arguments);
    });
  for (const Access &Use : Facts.Accesses)
    add(Use, [&] { return spell(Use); });
  for (const Release &End : Facts.Releases)
    add(End, [&] { return "release of " + spell(End.Pointer); });
  for (const CubUse &Use : Facts.CubUses)
    add(Use, [&] { return "call " + Use.Site.name() + spell(Use.Arguments); });
  for (const HandleUse &Use : Facts.HandleUses)
    if (Use.Ends || Use.Handle.Now.hasEnded())
      add(Use, [&] {
        return Use.Handle.Now.hasEnded() ? "use of an ended handle"
                                         : "end of a handle";
      });
  for (const Queuing &Use : Facts.Queuings)
    add(Use, [&] {
      return formatv("a stream {0} {1}{2}",
                     Use.Started.Writes ? "writes" : "reads",
                     spell(Use.Pointer),
                     Use.Racing ? ", racing with line " +
                                      std::to_string(lineOf(Use.Racing->Site))
                                : "");
    });
  for (const CaptureHazard &Use : Facts.CaptureHazards)
    if (Use.Capture)
      add(Use, [&] {
        return "break of the capture from line " +
               std::to_string(lineOf(Use.Capture));
      });
  for (const RowSpacing &Use : Facts.RowSpacings)
    add(Use, [&] {
      const std::string Length = spell(Use.Length);
      return "rows of " + Length + ", " + spell(Use.Step) + " apart";
    });
  for (const Loss &Lost : Facts.LostHandles)
    Lines.push_back({TU.locate(Lost.At->getEndLoc()),
                     formatv("loss of a handle from line {0}",
                             lineOf(Lost.Target->Origin))});
  for (const Loss &Lost : Facts.Losses)
    Lines.push_back(
        {TU.locate(Lost.At->getEndLoc()),
         formatv("loss of {0} from line {1}", describe(Lost.Target->Where),
                 lineOf(Lost.Target->Origin))});
}

std::string MemoryDump::text() {
  std::ranges::stable_sort(Lines, {}, [](const Note &Each) {
    return std::tie(Each.Where.Path, Each.Where.Offset);
  });
  std::string Text;
  for (const auto &[Where, Message] : Lines)
    Text += formatv("{0}:{1}:{2}: {3}\n", llvm::sys::path::filename(Where.Path),
                    Where.Line, Where.Column, Message);
  return Text;
}

} // namespace

std::string dumpMemory(Unit &TU) { return MemoryDump(TU).text(); }

} // namespace clang::cudatidy
