// The part of DeviceUses that follows a container into __device__ functions.

#include "checks/core/Mentions.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/rewrite/containers/DeviceUses.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

/// The one device function with this name, if there is exactly one.
static const FunctionDecl *soleHelper(Unit &TU, const RawToken &Name) {
  const FunctionDecl *Found = nullptr;
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>()) {
    if (!Name.is(nameOf(Function)))
      continue;
    if (Found && Found != patternOf(Function))
      return nullptr;
    Found = patternOf(Function);
  }
  return Found && Found->hasBody() && !isKernel(Found) &&
                 !isa<CXXMethodDecl>(Found)
             ? Found
             : nullptr;
}

std::pair<const ParmVarDecl *, const RawToken *>
DeviceUses::receiverOf(TokenSpan Argument) const {
  Unit &TU = Edits.TU;
  const RawToken *Open = enclosingBracket(Argument.First);
  const FunctionDecl *Callee =
      Open && Open->is("(") ? soleHelper(TU, Open[-1]) : nullptr;
  // One in a header may have callers that this unit does not see.
  if (!Callee ||
      !TU.Sources.isInMainFile(Callee->getFirstDecl()->getLocation()))
    return {};
  for (const auto &[Item, Parameter] :
       llvm::zip(itemsIn(Open), Callee->parameters()))
    if (Item.First == Argument.First && Item.Last == Argument.Last)
      return {Parameter, Open};
  return {};
}

/// Whether a template only indexes a parameter of deduced type, so that it
/// takes a pointer as it stands.
static bool onlyIndexes(Unit &TU, const FunctionDecl *Helper,
                        const ParmVarDecl *Parameter, DeviceUses::Usage &Seen) {
  const auto *Deduced =
      Parameter->getType().getNonReferenceType()->getAs<TemplateTypeParmType>();
  if (!Deduced || !bodyTokens(TU, Helper))
    return false;
  for (const RawToken &Token : bodyTokens(TU, Helper)) {
    const RawToken *Next = &Token + 1;
    if (!names(TU, Token, Parameter))
      continue;
    if (!Next->is("[") || !Next->Partner)
      return false;
    Seen.noteAccess(TU, {&Token, Next->Partner});
  }
  const std::string Type =
      TU.spell(Parameter->getType().getNonReferenceType().getUnqualifiedType());
  return llvm::count_if(
             TU.Raw.in(Helper->getSourceRange()),
             [&](const RawToken &Token) { return Token.is(Type); }) == 1;
}

void DeviceUses::rewriteHelper(const FunctionDecl *Callee, unsigned Index) {
  const ParmVarDecl *Parameter = Callee->getParamDecl(Index);
  DeviceUses Inner(Edits,
                   partsOf(Edits, Parameter->getType(), nameOf(Parameter),
                           Callee, Parameter->getLocation(), true));
  Inner.Helpers = Helpers;
  Inner.rewriteAll(Parameter, bodyTokens(Edits.TU, Callee), Callee);
  // The caller may write through an element that is returned by reference.
  const QualType Result = Callee->getReturnType();
  const bool HandsOut = Result->isLValueReferenceType() &&
                        !Result.getNonReferenceType().isConstQualified();
  SmallVector<std::string> Declarations;
  for (auto [Target, Seen] : llvm::zip(Inner.Parts, Inner.Usages)) {
    Seen.IsUsed |= Target.Members.empty();
    Seen.MayWrite |= HandsOut;
    if (!Seen.IsUsed)
      continue;
    for (const Claim::Piece &Option :
         declarationsOf(Edits, Target, Callee->getLocation()))
      for (const Part::Need Wanted : Seen.needsOf(Target))
        if (Option.When == Target.when(Wanted))
          Declarations.push_back(Option.Text);
  }
  if (Declarations.empty() || Parameter->hasDefaultArg())
    Edits.decline(Parameter->getLocation(),
                  "this parameter cannot be replaced by its parts");
  for (const FunctionDecl *Each : Callee->redecls())
    Edits.replace(Each->getParamDecl(Index)->getSourceRange(),
                  llvm::join(Declarations, ", "));
  (*Helpers)[Parameter].Seen = Inner.Usages;
}

/// Whether a part of an argument can become that part of a parameter.
static bool fits(const Part &Given, const Part &Taken) {
  using enum Part::Shape;
  if (Taken.Members.empty())
    return (Given.Form == Taken.Form && Taken.Form != Value) ||
           (Given.Form == Rows && Taken.Form == Pointer);
  return !Given.Members.empty() && Given.Form == Taken.Form &&
         Given.Members.back()->getLocation() ==
             Taken.Members.back()->getLocation();
}

bool DeviceUses::passOn(TokenSpan Argument, ArrayRef<Part> Given,
                        MutableArrayRef<Usage> Seen, StringRef Prefix) {
  const auto [Parameter, Open] = receiverOf(Argument);
  if (!Parameter)
    return false;
  const auto *Callee = cast<FunctionDecl>(Parameter->getDeclContext());
  if (!llvm::equal(Given,
                   partsOf(Edits, Parameter->getType(), nameOf(Parameter),
                           Callee, Parameter->getLocation(), true),
                   fits))
    return false;
  const auto [Entry, IsNew] = Helpers->try_emplace(Parameter);
  Entry->second.Callers.insert(Open - 1);
  if (IsNew)
    rewriteHelper(Callee, Parameter->getFunctionScopeIndex());

  // With a helper that calls itself, nothing is known yet and none is added.
  SmallVector<std::string> Values;
  for (auto [Target, Outer, Inner] :
       llvm::zip(Given, Seen, Entry->second.Seen)) {
    if (!Inner.IsUsed)
      continue;
    Values.push_back(Prefix.str() + Target.Name);
    if (Inner.NeedsSize)
      Values.push_back(Prefix.str() +
                       (Inner.AsRows ? Target.RowSizesName : Target.SizeName));
    if (Inner.NeedsRowCount)
      Values.push_back(Prefix.str() + Target.RowCountName);
    for (const auto Fact :
         {&Usage::IsUsed, &Usage::AsRows, &Usage::AsFlat, &Usage::NeedsSize,
          &Usage::NeedsRowCount, &Usage::MayWrite, &Usage::Writes})
      Outer.*Fact |= Inner.*Fact;
  }
  if (!Values.empty())
    replace(Argument, llvm::join(Values, ", "));
  return !Values.empty();
}

/// A struct, or a struct inside it, goes to a helper as the parts used there.
bool DeviceUses::passObjectOn(TokenSpan Object, StringRef Prefix) {
  ArrayRef<Part> Inside = Parts;
  for (size_t Depth = 0; Object.Last[1].isAnyOf({".", "->"}); ++Depth) {
    Object.Last += 2;
    auto IsInside = [&](const Part &Each) {
      return Depth < Each.Members.size() &&
             Object.Last->is(nameOf(Each.Members[Depth]));
    };
    Inside = Inside.drop_until(IsInside).take_while(IsInside);
  }
  if (Object.First[-1].isAnyOf({"*", "&"}))
    --Object.First;
  return !Inside.empty() &&
         passOn(Object, Inside,
                MutableArrayRef(Usages).slice(Inside.begin() - Parts.begin(),
                                              Inside.size()),
                Prefix);
}

bool DeviceUses::rewriteHelperCall(const Vector &Use, Usage &Seen) {
  if (const ParmVarDecl *Parameter = receiverOf(Use.Tokens).first;
      Parameter &&
      onlyIndexes(Edits.TU, cast<FunctionDecl>(Parameter->getDeclContext()),
                  Parameter, Seen)) {
    replace(Use.Tokens, Use.Pointer);
    return true;
  }
  const Part Given{
      .Form = Part::Shape::Vector, .Name = Use.Pointer, .SizeName = Use.Size};
  // The vector may be one row of what Seen describes.
  const llvm::SaveAndRestore KeepShape(Seen.AsFlat);
  return passOn(Use.Tokens, Given, Seen, "");
}

/// Adapts a call that gives a changed helper another vector parameter of a
/// kernel. That parameter's own fix then finishes the job.
bool DeviceUses::unpackForHelper(const RawToken *Callee,
                                 const ParmVarDecl *Parameter,
                                 const Usage &Seen) {
  Unit &TU = Edits.TU;
  if (!Callee[1].is("(") || !containerOf(Parameter->getType()) || Seen.AsRows)
    return false;
  const SmallVector<TokenSpan> Arguments = itemsIn(Callee + 1);
  if (Parameter->getFunctionScopeIndex() >= Arguments.size())
    return false;
  const TokenSpan Argument = Arguments[Parameter->getFunctionScopeIndex()];
  for (const FunctionDecl *Kernel : TU.Code.declared<FunctionDecl>()) {
    if (!isKernel(Kernel) ||
        !TU.Sources.isPointWithin(Callee->Loc, Kernel->getBeginLoc(),
                                  Kernel->getEndLoc()))
      continue;
    for (const ParmVarDecl *Other : Kernel->parameters())
      if (const auto Kind = containerOf(Other->getType());
          Kind && Kind->IsVector && Argument.text() == nameOf(Other)) {
        replace(Argument,
                rawPointerTo(Argument.text(), *Kind) +
                    (Seen.NeedsSize ? (", " + Argument.text() + ".size()").str()
                                    : ""));
        Edits.guess();
        return true;
      }
  }
  return false;
}

void DeviceUses::settleOtherCallers() {
  for (const auto &[Parameter, Changed] : *Helpers) {
    const auto *Callee = cast<FunctionDecl>(Parameter->getDeclContext());
    for (const RawToken *Token : allMentions(Edits.TU, Callee))
      if (!Changed.Callers.contains(Token) &&
          llvm::none_of(Callee->redecls(),
                        [&](const FunctionDecl *Each) {
                          return Each->getLocation() == Token->Loc;
                        }) &&
          !unpackForHelper(Token, Parameter, Changed.Seen.front()))
        Edits.decline(Token->Loc, quote(Callee) + " has another caller here");
  }
}

} // namespace clang::cudatidy
