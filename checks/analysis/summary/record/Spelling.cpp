// What --dump=summaries prints of a function.

#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/summary/record/Recorder.h"

namespace clang::cudatidy::summary {

namespace {
class Speller {
public:
  explicit Speller(const Recorder &Made)
      : Does(Made.Does), Nodes(Made.Nodes.Nodes) {}

  std::string text();

private:
  std::string nameOf(const Provenance &From, Ref Variable = 0);
  std::string nameOf(const Region &Said);
  std::string spell(const std::optional<Term> &Number);
  std::string spell(const Datum &Said);
  std::string spell(const Moment &When);
  std::string spell(const LibraryCall &Said);
  void addEvents();
  void addOutcome(const Region &Said);
  void add(const Twine &Line) { Text += ("  " + Line + "\n").str(); }

  const Function &Does;
  ArrayRef<Node> Nodes;
  std::string Text;
};
} // namespace

std::string Speller::nameOf(const Provenance &From, Ref Variable) {
  switch (From.Is) {
  case Provenance::Kind::Argument:
    return formatv("${0}", From.Index + 1);
  case Provenance::Kind::This:
    return "this";
  case Provenance::Kind::Result:
    return "result";
  case Provenance::Kind::Global:
    return "&" + Nodes[Variable - 1].Name;
  case Provenance::Kind::Cell:
    return formatv("{0}[{1}]", nameOf(Does.Regions[From.Index]), From.Offset);
  case Provenance::Kind::Size:
    break;
  }
  return "size(" + nameOf(Does.Regions[From.Index]) + ")";
}

std::string Speller::nameOf(const Region &Said) {
  return Said.From ? nameOf(*Said.From, Said.Variable)
                   : formatv("#{0}", &Said - Does.Regions.data() + 1).str();
}

std::string Speller::spell(const std::optional<Term> &Number) {
  return !Number ? "?" : Number->spell([&](const Atom *Which) -> std::string {
    for (const auto &[From, Is] : Does.Numbers)
      if (Is == Which)
        return nameOf(From);
    for (const Region &Each : Does.Regions)
      if (Each.IsSet.soleAtom() == Which)
        return nameOf(Each);
    return "?";
  });
}

std::string Speller::spell(const Datum &Said) {
  if (Said.Region == 0)
    return spell(Said.Number);
  return nameOf(Does.Regions[Said.Region - 1]) +
         (Said.Number == Term() ? "" : " + " + spell(Said.Number));
}

std::string Speller::spell(const Moment &When) {
  static constexpr StringRef Relations[] = {" >= 0", " == 0", " != 0"};
  std::string Words = When.IsBlind ? ", under a flag" : "";
  for (const Fact &Each : When.Path)
    Words += (&Each == When.Path.data() ? ", if " : " and ") +
             spell(Each.About) +
             Relations[llvm::to_underlying(Each.That)].str();
  return Words;
}

std::string Speller::spell(const LibraryCall &Said) {
  SmallVector<std::string> Arguments;
  for (const Operand &Each : Said.Arguments)
    Arguments.push_back(spell(Each.Is));
  const Node &Site = Nodes[Said.When.At - 1];
  return formatv("{0}({1}){2}",
                 Site.Parts.empty() ? "?" : Nodes[Site.Parts[0] - 1].Name,
                 llvm::join(Arguments, ", "), spell(Said.When));
}

void Speller::addEvents() {
  static constexpr StringRef Agents[] = {"host", "host algorithm", "device",
                                         "transfer"};
  for (const LibraryCall &Each : Does.Calls)
    add("calls " + spell(Each));
  for (const AlgorithmRun &Each : Does.Algorithms)
    add("calls " + spell(Each.Made));
  for (const KernelLaunch &Each : Does.Launches)
    add("launches " + spell(Each.Made));
  for (const Use &Each : Does.Uses)
    add(formatv("{0} {1} {2}{3}", Agents[llvm::to_underlying(Each.Agent)],
                Each.Writes  ? "writes"
                : Each.Reads ? "reads"
                             : "may use",
                spell(Each.Pointer), spell(Each.When)));
  for (const Freeing &Each : Does.Releases)
    add(formatv("gives {0} to {1}{2}", spell(Each.Pointer), releaserOf(Each.By),
                spell(Each.When)));
}

void Speller::addOutcome(const Region &Said) {
  const std::string Name = nameOf(Said);
  const Outcome &After = Said.After;
  if (!Said.From)
    add(formatv("{0} is {1}{2}{3}", Name, Said.IsUnique ? "new " : "",
                describe(Said.Where),
                After.Size ? " of " + spell(After.Size) + " bytes" : ""));
  if (After.State != Condition::Life::Alive)
    add(Name + (After.State == Condition::Life::Uncertain ? " may have ended"
                                                          : " has ended"));
  if (After.HasEscaped && (Said.From || Said.IsUnique))
    add(Name + " escapes");
  for (const Change &Each : After.Changes)
    if (Each.Stored.Number)
      add(formatv("{0}[{1}] = {2}", Name, spell(Each.Offset),
                  spell(Each.Stored)));
}

std::string Speller::text() {
  addEvents();
  if (Does.Ends != Function::Ending::Returns) {
    add(Does.Ends == Function::Ending::Unclear ? "may do anything"
                                               : "never returns");
    return Text;
  }
  for (const Region &Each : Does.Regions)
    addOutcome(Each);
  if (Does.CallsUnseen)
    add("calls unseen code");
  if (Does.WaitsForAll)
    add("may wait for all work");
  for (const Datum &Each : Does.Awaited)
    add("may wait for stream " + spell(Each));
  for (const Leftover &Each : Does.InFlight)
    add("leaves work on " + spell(Each.Pointer) + " in stream " +
        spell(Each.Followers.front()));
  if (Does.Result.Number)
    add("returns " + spell(Does.Result));
  return Text;
}

std::string spell(const Recorder &Made) { return Speller(Made).text(); }

} // namespace clang::cudatidy::summary
