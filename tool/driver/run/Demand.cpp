#include "tool/driver/run/Demand.h"

namespace clang::cudatidy {

Demand::Demand(Linker &Link, ArrayRef<Linked *> Wanted) : Link(Link) {
  llvm::StringSet<> Noted;
  for (Linked *Each : Wanted) {
    needAllOf(*Each);
    if (Each->Result)
      for (const Finding &Found : Each->Result->Findings)
        for (const Note &Step : Found.Notes)
          Noted.insert(Step.Where.Path);
  }
  for (size_t Next = 0, Seen = Needed.size(); Next < Questions.size(); ++Next) {
    follow(*Questions[Next].first, Questions[Next].second);
    // Whether a finding is an echo depends on all the findings of such a unit.
    for (; Seen < Needed.size(); ++Seen)
      if (Noted.contains(Needed[Seen]->Task->Build.File))
        needAllOf(*Needed[Seen]);
  }
}

void Demand::markStale(Linked &Unit) {
  // Calls that go back and forth between two files take a parse for each turn.
  constexpr unsigned MostParses = 16;
  (Unit.Parses < MostParses ? Stale : Unsettled).insert(&Unit);
}

void Demand::need(Linked &Unit) {
  Needed.insert(&Unit);
  if (!Unit.Result || (Unit.IsCalled && !Unit.Result->OffersFunctions &&
                       !Unit.Result->isUnread()))
    markStale(Unit);
}

void Demand::needAllOf(Linked &Unit) {
  need(Unit);
  if (Unit.Result)
    for (const unsigned Position : llvm::seq(Unit.Result->Questions.size()))
      Questions.insert({&Unit, Position});
}

void Demand::follow(Linked &Asker, unsigned Position) {
  const AskedQuestion &Record = Asker.Result->Questions[Position];
  const Linker::Reply Now = Link.reply(Asker, Record.Asked);
  if (Now.Digest != Record.Digest)
    markStale(Asker);
  for (Linked *Each : Now.Candidates) {
    Each->IsCalled |= Record.Asked.Is != Question::About::Holder;
    need(*Each);
    Askers[Each].push_back(&Asker);
    if (const Exported *Offered = Link.exportOf(*Each, Record.Asked.Key))
      for (const unsigned Further : Offered->Asks)
        Questions.insert({Each, Further});
  }
}

std::vector<Linked *> Demand::next() const {
  llvm::SetVector<const Linked *> Waiting;
  for (const Linked *Each : Stale)
    Waiting.insert_range(Askers.lookup(Each));
  for (size_t Next = 0; Next < Waiting.size(); ++Next)
    Waiting.insert_range(Askers.lookup(Waiting[Next]));
  std::vector<Linked *> Ready;
  llvm::copy_if(Stale, std::back_inserter(Ready), [&](const Linked *Each) {
    return !Each->Result || !Waiting.contains(Each) ||
           (Each->IsCalled && !Each->Result->OffersFunctions);
  });
  // They wait for each other.
  if (Ready.empty())
    Ready.assign(Stale.begin(), Stale.end());
  std::ranges::stable_sort(Ready, {}, &Linked::Rank);
  return Ready;
}

std::vector<Linked *> foresee(Linker &Link, Neighbours &Around,
                              ArrayRef<Linked *> Wanted) {
  Around.prepare();
  const llvm::DenseSet<const Linked *> IsWanted(Wanted.begin(), Wanted.end());
  llvm::DenseSet<const Linked *> Met;
  std::vector<Linked *> Plain;
  auto Rank = [&](auto &Self, Linked &Caller) -> void {
    if (!Met.insert(&Caller).second)
      return;
    Caller.Rank = 1;
    for (const Neighbours::Member *Each : Around.likelyCallees(*Caller.Part)) {
      Linked &Callee = Link.unitOf(*Each);
      if (!IsWanted.contains(&Callee) && Each->UsesCuda)
        continue;
      if (!IsWanted.contains(&Callee) && !Met.contains(&Callee))
        Plain.push_back(&Callee);
      Callee.IsCalled = true;
      Self(Self, Callee);
      Caller.Rank = std::max(Caller.Rank, Callee.Rank + 1);
    }
  };
  for (Linked *Each : Wanted)
    Rank(Rank, *Each);
  return Plain;
}

void dropEchoes(FileResult &Result, ArrayRef<const Linked *> Behind) {
  llvm::erase_if(Result.Findings, [&](const Finding &Found) {
    return llvm::any_of(Behind, [&](const Linked *Other) {
      const std::string &File = Other->Task->Build.File;
      auto IsSame = [&](const Finding &Theirs) {
        return Theirs.Check == Found.Check && Theirs.Where.Path == File &&
               llvm::any_of(Found.Notes, [&](const Note &Step) {
                 return Step.Where.Path == File &&
                        Step.Where.Line == Theirs.Where.Line;
               });
      };
      return File != Result.Path &&
             llvm::any_of(Other->Result->Findings, IsSame);
    });
  });
}

} // namespace clang::cudatidy
