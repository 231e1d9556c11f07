#include "checks/analysis/kernel/BlockRun.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

Threads BlockRun::absent() const {
  Threads Others = Everyone & ~Now.Active;
  for (const Frame &Open : Frames)
    Others &= ~Open.Returned.Active;
  return Others;
}

const Expr *BlockRun::callFrom(const Stmt *Outer) const {
  for (const auto &[Caller, Callee] :
       llvm::zip(Frames, llvm::drop_begin(Frames)))
    if (Caller.Function == TU.Code.function(Outer))
      return Callee.Site;
  return nullptr;
}

void BlockRun::confirm(std::vector<Divergence> &Pending,
                       std::vector<Divergence> &Into) {
  if (!Now.Parted.Guard.Condition && absent().none())
    llvm::append_range(Into, std::exchange(Pending, {}));
}

void BlockRun::reachBarrier(const Expr *Site) {
  confirm(DoubtfulBarriers, Out.Barriers);
  confirm(DoubtfulWarpCalls, Out.WarpCalls);
  ++Syncs;
  Shared.syncBlock();
  const Parting &Parted = Now.Parted;
  const bool KeepsWarpsWhole =
      Parted.Unknown.Varies != Spread::Lanes &&
      llvm::all_of(llvm::seq(LargestBlock), [&](unsigned Thread) {
        return !Everyone[Thread] ||
               Now.Active[Thread] == Now.Active[Thread - (Thread % WarpSize)];
      });
  if (Parted.Known && absent().any())
    Out.Barriers.push_back(
        {Site, Parted.Known, callFrom(Parted.Known), KeepsWarpsWhole});
  else if (const auto [Guard, Varies] = Parted.Guard;
           Guard && Varies != Spread::Unclear)
    DoubtfulBarriers.push_back({Site, Guard, callFrom(Guard), KeepsWarpsWhole});
}

void BlockRun::reachWarpCall(const Expr *Site, const Lanes &Mask) {
  confirm(DoubtfulWarpCalls, Out.WarpCalls);
  ++Syncs;
  if (Setting.IsBlockKnown)
    Shared.syncWarps(Clock);
  else
    Shared.syncBlock();
  if (!Mask->isKnown())
    return;
  std::array<uint32_t, LargestBlock / WarpSize> Missing{};
  const Team Absent{Now.BlockSize, absent()};
  for (const unsigned Thread : Absent.members())
    Missing[Thread / WarpSize] |= 1U << (Thread % WarpSize);
  const Parting &Parted = Now.Parted;
  for (const unsigned Thread : Now.members()) {
    const auto Named = static_cast<uint32_t>((*Mask)[Thread]);
    const unsigned Lane = Thread % WarpSize;
    if (!(Named >> Lane & 1)) {
      // An unknown condition, or a smaller block, may keep the lane away.
      if (Parted.Unknown.Condition || Frames.front().MayHaveLeft ||
          (!Setting.IsBlockKnown && llvm::isMask_32(Named) &&
           Mask->Numbers.size() == 1 &&
           !isa<IntegerLiteral>(withoutCasts(callOf(Site)->Arguments[0]))))
        continue;
      Out.Outsiders.push_back({Site, Lane, Named});
    } else if (Parted.Known && (Named & Missing[Thread / WarpSize])) {
      Out.WarpCalls.push_back({Site, Parted.Known, callFrom(Parted.Known)});
    } else if (const auto [Guard, Varies] = Parted.Guard;
               Varies == Spread::Lanes && Named == ~0U) {
      DoubtfulWarpCalls.push_back({Site, Guard, callFrom(Guard)});
    } else {
      continue;
    }
    return;
  }
}

void BlockRun::useShared(const Expr *Node, const Lanes &Address,
                         SharedUses::Kind How) {
  const VarDecl *Variable = Address->Target;
  if (!isSharedVariable(Variable) || isStopped())
    return;
  if (Variable->hasExternalStorage() && !Now.Parted.IsOptional) {
    int64_t Bytes = 1;
    if (Address->isKnown() && Setting.IsBlockKnown &&
        !Now.Parted.Unknown.Condition && !Frames.front().MayHaveLeft)
      for (const unsigned Thread : Now.members())
        Bytes = std::max(Bytes, (*Address)[Thread] + bytesOf(Node->getType()));
    if (Bytes > Out.Dynamic.Bytes)
      Out.Dynamic = {Node, Variable, Bytes};
  }
  if (Address->Numbers.empty() || Now.Parted.Unknown.Varies == Spread::Unclear)
    return;
  if (How == SharedUses::Kind::Read && seedsCompareAndSwap(Node, TU))
    How = SharedUses::Kind::Update;
  auto Conflict = Shared.add(Node, How, Now, *Address, Clock);
  if (!Conflict)
    return;
  const auto *Between = llvm::find_if(Converged, [&](const auto &Each) {
    return Each.second > Conflict->FirstTime;
  });
  if (Between != Converged.end()) {
    Conflict->Found.Between = Between->first;
    // An accessor is not at fault, but the code that calls it.
    if (const Expr *Through = callFrom(Between->first))
      Conflict->Found.Second.Node = Through;
  }
  Out.Races.push_back(Conflict->Found);
  // One barrier mends all that came before.
  Shared.syncBlock();
  Shared.add(Node, How, Now, *Address, Clock);
}

Lanes BlockRun::enter(const FunctionDecl *Function, const Expr *Site,
                      Lanes This) {
  const Parting Before = Now.Parted;
  const llvm::SaveAndRestore<Jumps *> Scope(Enclosing, nullptr);
  const size_t Untaken = Shared.Untaken.size();
  Frames.push_back({Function, Site, std::move(This)});
  execute(Function->getBody());
  join(Now, std::move(Frames.back().Returned));
  Frames.pop_back();
  Shared.Untaken.truncate(Untaken);
  Now.Parted = Before;
  const Lanes Result = Now.Values.lookup(Function);
  Now.Values.erase(Function);
  return Result ? Result : unknown(Spread::Unclear);
}

Lanes BlockRun::callUnseen(const Call &Site, ArrayRef<Lanes> Arguments) {
  const StringRef Name = nameOf(Site.Callee);
  const bool IsLibrary = !TU.isUsers(Site.Callee->getLocation()) ||
                         Site.Callee->getBuiltinID() != 0;
  const bool TakesNumbers =
      !Site.Object && llvm::all_of(Site.Arguments, [](const Expr *Each) {
        return Each->isPRValue() && Each->getType()->isArithmeticType();
      });
  if (IsLibrary && TakesNumbers && !Arguments.empty()) {
    if ((Name == "min" || Name == "max") && Arguments.size() == 2) {
      if (!Arguments[0]->isKnown() || !Arguments[1]->isKnown())
        return unknown(std::max(Now.spreadOf(Arguments[0]),
                                Now.spreadOf(Arguments[1])) == Spread::None
                           ? Spread::None
                           : Spread::Unclear);
      return Now.each([&](unsigned Thread) {
        const auto [Low, High] =
            std::minmax({(*Arguments[0])[Thread], (*Arguments[1])[Thread]});
        return Name == "min" ? Low : High;
      });
    }
    if (Name.ends_with("mul24") && Arguments.size() == 2)
      return Now.compute(BO_Mul, Arguments[0], Arguments[1]);
    Spread Varies = Spread::None;
    for (const Lanes &Each : Arguments)
      Varies = std::max(Varies, Now.spreadOf(Each));
    return unknown(Name.starts_with("__shfl") ? Spread::Unclear : Varies);
  }
  for (const auto &[Argument, Given] : llvm::zip(Site.Arguments, Arguments))
    if (Given->Target && Given->Target->hasLocalStorage() &&
        !Argument->getType().isConstQualified())
      bind(Given->Target, unknown(Spread::Unclear));
  // Library classes, such as CUB's, have barriers of their own.
  if (!IsLibrary || Site.Object ||
      !Site.Callee->getDeclContext()->getRedeclContext()->isTranslationUnit())
    Shared.syncBlock();
  return unknown(Spread::Unclear);
}

Lanes BlockRun::call(const Call &Site) {
  constexpr size_t DeepestCall = 8;
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  if (Method && Method->isTrivial() && Site.Arguments.size() == 1 &&
      Site.Object) {
    const Lanes Value = valueOf(Site.Arguments[0]);
    Lanes Address = evaluate(Site.Object);
    store(Site.Object, Address, Value);
    return Address;
  }
  const Lanes Object =
      Site.Object ? evaluate(Site.Object) : unknown(Spread::Unclear);
  SmallVector<Lanes> Arguments;
  for (const Expr *Each : Site.Arguments)
    Arguments.push_back(evaluate(Each));
  if (isStopped())
    return unknown(Spread::Unclear);

  switch (intrinsicOf(Site, TU)) {
  case Intrinsic::Barrier:
    reachBarrier(Site.Node);
    return unknown(Spread::None);
  case Intrinsic::MaskedWarp:
    reachWarpCall(Site.Node, Arguments.empty() ? uniform(~0U) : Arguments[0]);
    return unknown(Spread::Unclear);
  case Intrinsic::Atomic: {
    const Expr *Place = addressedBy(Site.Arguments[0]);
    useShared(Place ? Place : Site.Node, Arguments[0],
              SharedUses::Kind::Update);
    return lanes({{}, Spread::Lanes, nullptr, true});
  }
  case Intrinsic::BlockRank:
    return Now.each([](unsigned Thread) { return Thread; });
  case Intrinsic::None:
    break;
  }

  const FunctionDecl *Function = Site.Callee->getDefinition();
  if (!Function || !Function->getBody() || Site.Callee->isVirtualAsWritten() ||
      isa<CUDAKernelCallExpr>(Site.Node) ||
      !TU.isUsers(Function->getLocation()) || Frames.size() > DeepestCall ||
      !TU.get<Sides>().isParsedFor(Side::Device, Function) ||
      llvm::any_of(Frames, [&](const Frame &Open) {
        return Open.Function == Function;
      })) {
    if (Object->Target && Object->Target->hasLocalStorage())
      bind(Object->Target, unknown(Spread::Unclear));
    return callUnseen(Site, Arguments);
  }
  for (const auto &[Parameter, Given] :
       llvm::zip(Function->parameters(), Arguments))
    bind(Parameter, Given);
  return enter(Function, Site.Node,
               isLambdaCallOperator(Function) ? unknown(Spread::Unclear)
                                              : Object);
}

} // namespace clang::cudatidy
