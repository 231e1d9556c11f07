#include "checks/rewrite/containers/Shipment.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/values/ByteSize.h"
#include "checks/rewrite/containers/ElementBytes.h"

namespace clang::cudatidy {

static bool isVariable(const Expr *Value, const VarDecl *Variable) {
  if (!Value)
    return false;
  const Expr *Addressed = addressedBy(Value);
  return variableOf(withoutCasts(Addressed ? Addressed : Value)) == Variable;
}

std::optional<Shipment> Shipment::of(Unit &TU, const Expr *Pointer) {
  Shipment Found;
  Found.Variable = dyn_cast_or_null<VarDecl>(variableOf(withoutCasts(Pointer)));
  if (!Found.Variable || !Found.Variable->isLocalVarDecl() ||
      !Found.Variable->getType()->isPointerType())
    return std::nullopt;

  bool IsAllocated = false;
  bool IsAmbiguous = false;
  for (const ApiCall &Site : TU.get<RuntimeApi>().calls()) {
    auto Uses = [&](Role Each) {
      return isVariable(Site[Each], Found.Variable);
    };
    if (!llvm::any_of(std::array{Role::Result, Role::Freed, Role::Source,
                                 Role::Destination},
                      Uses))
      continue;
    Found.Sites.push_back(&Site);
    IsAllocated |= Uses(Role::Result) && Site.Api->Allocator == Family::Device;
    if (Site.Api->Does != ApiFunction::Effect::Copy)
      continue;
    const Expr *Other =
        Site[Uses(Role::Source) ? Role::Destination : Role::Source];
    const Expr *Object = Other ? objectBehind(Other) : nullptr;
    IsAmbiguous |=
        !Object || !variableOf(Object) ||
        (Found.Object && variableOf(Found.Object) != variableOf(Object));
    Found.Object = Object;
  }
  if (IsAmbiguous)
    Found.Object = nullptr;
  for (const Launch &Start : TU.get<Calls>().Launches)
    if (llvm::any_of(Start.Arguments, [&](const Expr *Argument) {
          return isVariable(Argument, Found.Variable);
        }))
      Found.Launches.push_back(&Start);
  return IsAllocated ? std::optional(Found) : std::nullopt;
}

void Shipment::declineStrayUses(Editor &Edits) const {
  Unit &TU = Edits.TU;
  llvm::SmallPtrSet<const RawToken *, 16> Known{
      TU.Raw.at(Variable->getLocation())};
  auto Add = [&](const Call *Site) {
    for (const Expr *Argument : Site->Arguments)
      if (isVariable(Argument, Variable))
        for (const RawToken &Token : TU.Raw.in(Argument->getSourceRange()))
          Known.insert(&Token);
  };
  llvm::for_each(Sites, Add);
  llvm::for_each(Launches, Add);
  const auto *Function =
      cast<FunctionDecl>(Variable->getParentFunctionOrMethod());
  for (const RawToken &Token : bodyTokens(TU, Function))
    if (names(TU, Token, Variable) && !Known.contains(&Token))
      Edits.decline(Token.Loc, quote(Variable) + " is also used here");
  for (const Launch *Start : Launches)
    if (Start->Callee != Launches.front()->Callee)
      Edits.decline(Start->Node->getBeginLoc(),
                    quote(Variable) + " also goes to another kernel");
  const TokenSpan Declaration =
      statementAround(TU.Raw.at(Variable->getLocation()));
  if (Declaration.Last != TU.Raw.at(Variable->getEndLoc()) ||
      TU.Raw.at(Variable->getLocation())[-2].is(","))
    Edits.decline(Variable->getLocation(),
                  quote(Variable) + " shares its declaration with others");
  if (!Object)
    Edits.decline(Variable->getLocation(), "it is not clear which one object " +
                                               quote(Variable) +
                                               " is meant to hold");
  Edits.guess();
}

void Shipment::shipElements(Editor &Edits) const {
  declineStrayUses(Edits);
  const auto Vector = Object ? containerOf(Object->getType()) : std::nullopt;
  if (!Vector || !Vector->IsVector || containerOf(Vector->Element)) {
    Edits.decline(Variable->getLocation(), "only a vector can be copied whole");
    return;
  }
  Edits.replace({Variable->getBeginLoc(), Variable->getLocation()},
                Edits.type(Vector->Element, Variable->getLocation()) + " *" +
                    nameOf(Variable).str());
  for (const ApiCall *Site : Sites) {
    for (const Role Operand : {Role::Source, Role::Destination})
      if (const Expr *Value = (*Site)[Operand];
          Value && !isVariable(Value, Variable))
        Edits.replace(withoutCasts(Value)->getSourceRange(),
                      rawPointerTo(Edits.operand(Object), *Vector));
    if (const Expr *Bytes = (*Site)[Role::Bytes])
      if (const auto *SizeOf = containerSizeIn(Bytes, Edits.TU))
        countElementBytes(Edits, SizeOf, Object, Sites.back()->Node);
  }
  declineIfEmpty(Edits, Object, Sites.front()->Node);
}

void Shipment::cancel(Editor &Edits) const {
  declineStrayUses(Edits);
  Edits.removeDeclaration(Variable);
  for (const ApiCall *Site : Sites)
    Edits.removeCallStatement(Site->Node);
}

} // namespace clang::cudatidy
