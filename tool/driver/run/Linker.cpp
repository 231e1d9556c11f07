#include "tool/driver/run/Linker.h"
#include "tool/driver/parse/Answers.h"
#include "llvm/Support/xxhash.h"

namespace clang::cudatidy {

Linked &Linker::unitOf(const Neighbours::Member &Part) {
  return Units.try_emplace(Part.Task.Unit, Linked{&Part, &Part.Task})
      .first->second;
}

void Linker::accept(Linked &Unit, FileResult Result) {
  std::ranges::sort(Result.Exports, {}, &Exported::Key);
  HasExports |= !Result.Exports.empty();
  forget(Unit);
  Unit.Result = std::move(Result);
}

void Linker::forget(Linked &Unit) {
  Unit.Result.reset();
  Visits.clear();
}

const Exported *Linker::exportOf(const Linked &Unit, StringRef Key) const {
  if (!Unit.Result)
    return nullptr;
  const std::vector<Exported> &All = Unit.Result->Exports;
  const auto Found = llvm::partition_point(
      All, [&](const Exported &Each) { return Each.Key < Key; });
  return Found != All.end() && Found->Key == Key ? &*Found : nullptr;
}

/// Several definitions count only if they all agree.
void Linker::chooseFunction(const Question &Asked, Reply &Made) const {
  for (Linked *Each : Made.Candidates) {
    const Exported *Offered = exportOf(*Each, Asked.Key);
    if (!Each->Result->OffersFunctions ||
        (Offered && Made.Given && Offered->Body != Made.Given->Body)) {
      Made.Given = nullptr;
      return;
    }
    if (Offered && !Made.Given) {
      Made.From = Each;
      Made.Given = Offered;
    }
  }
}

static bool matters(uint8_t Kind, const Question &Asked) {
  return Kind != 0 && (Asked.Kinds >> Kind & 1U) != 0;
}

/// One unit is enough to show that there is no answer, so the candidates are
/// heard a few at a time.
void Linker::chooseHolder(const Question &Asked, Reply &Made) const {
  // What the whole project uses is seldom of one kind, and dear to look into.
  constexpr size_t MostUsers = 32;
  if (Made.Candidates.size() > MostUsers)
    return Made.Candidates.clear();
  const size_t Heard =
      std::stable_partition(
          Made.Candidates.begin(), Made.Candidates.end(),
          [](const Linked *Each) { return Each->Result.has_value(); }) -
      Made.Candidates.begin();
  std::optional<uint8_t> Kind = Asked.OwnKind;
  Reply Agreed{Made.Candidates};
  for (Linked *Each : ArrayRef(Made.Candidates).take_front(Heard)) {
    const Exported *Offered = exportOf(*Each, Asked.Key);
    if (Each->Result->isUnread() ||
        (Offered && (Offered->Kind != Kind.value_or(Offered->Kind) ||
                     !matters(Offered->Kind, Asked)))) {
      Made.Candidates = {Each};
      if (Agreed.From)
        Made.Candidates.push_back(Agreed.From);
      return;
    }
    if (Offered && !Kind) {
      Agreed.From = Each;
      Agreed.Given = Offered;
      Kind = Offered->Kind;
    }
  }
  if (Heard < Made.Candidates.size())
    Made.Candidates.truncate(std::min(Made.Candidates.size(), 2 * (Heard + 1)));
  else if (Kind && matters(*Kind, Asked))
    (Made = Agreed).Digest = *Kind;
}

Linker::Reply Linker::choose(Linked &Asker, const Question &Asked) {
  Reply Made;
  for (const Neighbours::Member *Each :
       Around.candidatesFor(*Asker.Part, Asked))
    Made.Candidates.push_back(&unitOf(*Each));
  if (Asked.Is == Question::About::Holder)
    chooseHolder(Asked, Made);
  // One that could not be read may have anything in it.
  else if (llvm::all_of(Made.Candidates, [](const Linked *Each) {
             return Each->Result && !Each->Result->isUnread();
           }))
    chooseFunction(Asked, Made);
  return Made;
}

/// Returns the earliest open function that this one leads back to.
unsigned Linker::findCycles(Linked &Unit, const Exported &Function) {
  const unsigned Order = Visits.size();
  if (const auto [Known, IsNew] = Visits.try_emplace(&Function, Visit{Order});
      !IsNew)
    return Known->second.IsOpen ? Known->second.Order : UINT_MAX;
  const size_t Outer = Open.size();
  Open.push_back(&Function);
  unsigned Earliest = Order;
  for (const unsigned Position : Function.Asks)
    if (const Question &Asked = Unit.Result->Questions[Position].Asked;
        Asked.Is == Question::About::Function)
      if (const Reply Callee = choose(Unit, Asked); Callee.Given)
        Earliest = std::min(Earliest, findCycles(*Callee.From, *Callee.Given));
  if (Earliest == Order) {
    for (const Exported *Each : ArrayRef(Open).drop_front(Outer))
      Visits[Each] = {Order, false, Open.size() > Outer + 1};
    Open.resize(Outer);
  }
  return Earliest;
}

bool Linker::isRecursive(Linked &Unit, const Exported &Function) {
  findCycles(Unit, Function);
  return Visits[&Function].IsRecursive;
}

Linker::Reply Linker::reply(Linked &Asker, const Question &Asked) {
  Reply Made = choose(Asker, Asked);
  if (!Made.Given)
    return Made;
  // A summary that rests on itself might never settle.
  if (Asked.Is == Question::About::Function &&
      isRecursive(*Made.From, *Made.Given))
    return {Made.Candidates};
  const bool HasAllSpots =
      llvm::all_of(Made.Given->Lenders, [&](StringRef Name) {
        const auto Lender = Units.find(Name);
        return Lender != Units.end() && Lender->second.Result;
      });
  Made.Digest = llvm::xxh3_64bits(
      pack(Made.From->Task->Unit, Made.Given->Digest, HasAllSpots));
  return Made;
}

std::optional<Answer> Linker::answer(Linked &Asker, const Question &Asked,
                                     std::vector<AskedQuestion> &Record) {
  // With nothing to offer yet, the other files need not even be listed.
  const Reply Made = HasExports ? reply(Asker, Asked) : Reply();
  Record.push_back(
      {Asked, Made.Digest, Made.Given ? Made.From->Task->Unit : ""});
  if (!Made.Given)
    return Made.Digest ? std::optional(Answer()) : std::nullopt;
  return answerFrom(
      Made.From->Task->Unit, *Made.Given, [&](StringRef Name, StringRef Key) {
        const auto Lender = Units.find(Name);
        return Lender == Units.end() ? nullptr : exportOf(Lender->second, Key);
      });
}

} // namespace clang::cudatidy
