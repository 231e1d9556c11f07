#include "checks/core/Mentions.h"
#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/types/Types.h"
#include "checks/rewrite/containers/ContainerFixes.h"
#include "checks/rewrite/containers/DeviceUses.h"

namespace clang::cudatidy {
namespace {

class CaptureFix {
public:
  CaptureFix(Unit &TU, const LambdaExpr *Lambda)
      : TU(TU), Edits(TU, "capture a pointer to the elements"), Lambda(Lambda),
        Outer(TU.Code.function(Lambda)),
        Body(bodyTokens(TU, Lambda->getCallOperator())) {}

  Claim build(ArrayRef<const ValueDecl *> Captured);

private:
  void declineIfEscapes();
  SmallVector<const FieldDecl *> usedMembers();
  Source sourceFor(const ValueDecl *Captured);
  Pieces hoist(const ValueDecl *Captured);
  void replaceCapture(StringRef Old, const Pieces &Names);

  Unit &TU;
  Editor Edits;
  const LambdaExpr *Lambda;
  const FunctionDecl *Outer;
  TokenSpan Body;
  /// The declarations that go before the lambda.
  Pieces Lines;
};

} // namespace

/// A copy of a container lives as long as the lambda, but a pointer does not
/// keep the elements alive.
void CaptureFix::declineIfEscapes() {
  const VarDecl *Holder = TU.Code.initialized(Lambda);
  const Expr *Itself = Lambda;
  if (Holder)
    Edits.guess();
  for (const Expr *Use :
       Holder ? TU.Code.references(Holder) : ArrayRef(Itself)) {
    const std::optional<Call> Site = callOf(TU.Code.writtenParent(Use));
    if (!Site || (Site->Object && asWritten(Site->Object) == Use) ||
        (isa_and_nonnull<ReturnStmt>(TU.Code.writtenParent(Site->Node)) &&
         Site->Node->getType()->isRecordType()))
      Edits.decline(Use->getBeginLoc(),
                    "the lambda is kept or called on the host here");
  }
}

/// The members that the body reaches through `this`. They must all become
/// locals, because the object stays on the host.
SmallVector<const FieldDecl *> CaptureFix::usedMembers() {
  SmallVector<const FieldDecl *> Used;
  auto Inspect = [&](const CXXRecordDecl *Class) {
    for (const RawToken &Token : Body) {
      if (!Token.isWord() || (Token.isQualified() && !(&Token)[-2].is("this")))
        continue;
      for (const NamedDecl *Each :
           Class->lookup(&TU.AST.Idents.get(Token.Text))) {
        const auto *Member = dyn_cast<FieldDecl>(Each);
        if (!Member && Each->isCXXInstanceMember())
          Edits.decline(Token.Loc, quote(Each) + " needs the whole object");
        else if (Member && names(TU, Token, Member) &&
                 !llvm::is_contained(Used, Member))
          Used.push_back(Member);
      }
    }
    return true;
  };
  const CXXRecordDecl *Class = cast<CXXMethodDecl>(Outer)->getParent();
  Class->forallBases(Inspect);
  Inspect(Class);
  for (const RawToken &Token : Body)
    if (Token.is("this") && !(&Token)[1].is("->"))
      Edits.decline(Token.Loc, "this needs the whole object");
  return Used;
}

Source CaptureFix::sourceFor(const ValueDecl *Captured) {
  const bool IsStored = TU.Code.initialized(Lambda) != nullptr;
  guessIfAliased(Edits, Captured, Lambda);
  Source From{nameOf(Captured).str(), Captured->getType().getNonReferenceType(),
              Lambda, !IsStored};
  if (isa<FieldDecl>(Captured) && cast<CXXMethodDecl>(Outer)->isConst() &&
      !Captured->getType()->isReferenceType())
    From.Type.addConst();
  if (From.Type->isPointerType() &&
      (containerBehind(From.Type) ||
       !containerMembers(From.Type, true).empty())) {
    From.Text = "(*" + From.Text + ")";
    From.Type = From.Type->getPointeeType();
  }
  if (const TokenSpan Whole = bodyTokens(TU, Outer);
      IsStored && Whole && mayResize({Body.Last, Whole.Last}, nameOf(Captured)))
    Edits.decline(Lambda->getBeginLoc(),
                  quote(Captured) +
                      " changes later, and the lambda would not see it");
  return From;
}

/// Puts the parts of Captured in locals, and returns their names.
Pieces CaptureFix::hoist(const ValueDecl *Captured) {
  DeviceUses Uses(Edits, partsOf(Edits, Captured->getType(), nameOf(Captured),
                                 Outer, Lambda->getBeginLoc(), false));
  if (isa<FieldDecl>(Captured)) {
    for (const RawToken &Token : Body)
      if (const bool IsExplicit =
              (&Token)[-2].is("this") && Token.isQualified();
          names(TU, Token, Captured) && (IsExplicit || !Token.isQualified()))
        Uses.rewrite({IsExplicit ? &Token - 2 : &Token, &Token}, Outer);
  } else {
    Uses.rewriteAll(Captured, Body, Outer);
  }
  Uses.finish();

  const Source From = sourceFor(Captured);
  Pieces Names;
  for (const auto &[Target, Seen] : llvm::zip(Uses.parts(), Uses.usages())) {
    if (!Seen.IsUsed)
      continue;
    const Pieces Values = valuesOf(Edits, Target, From.member(Target.Members));
    for (const auto &[When, Declaration] :
         declarationsOf(Edits, Target, Lambda->getBeginLoc())) {
      const auto Value = llvm::find_if(
          Values, [&](const Claim::Piece &Each) { return Each.When == When; });
      if (Value == Values.end())
        continue;
      const std::string Name =
          Declaration.substr(Declaration.find_last_of(" *") + 1);
      Names.push_back({When, Name});
      Lines.push_back(
          {When, formatv("{0} = {1};",
                         Outer->isTemplateInstantiation() ? "const auto " + Name
                                                          : Declaration,
                         Value->Text)});
    }
  }
  return Names;
}

void CaptureFix::replaceCapture(StringRef Old, const Pieces &Names) {
  for (const TokenSpan Item : itemsIn(TU.Raw.at(Lambda->getBeginLoc()))) {
    if (!Item.Last->is(Old) || Item.Last - Item.First > 1)
      continue;
    if (Lambda->getCaptureDefault() != LCD_None)
      Edits.replace({Item.First[-1].Loc, Item.Last->Loc}, "");
    else if (Names.empty())
      Edits.decline(Item.First->Loc, "this capture is not used; remove it");
    else
      Edits.replace(Item.range(), Names);
  }
}

Claim CaptureFix::build(ArrayRef<const ValueDecl *> Captured) {
  if (!Outer || !Body || llvm::any_of(Captured, [](const ValueDecl *Each) {
        return Each->isInitCapture();
      }))
    return Edits
        .decline(Lambda->getBeginLoc(),
                 "this lambda's captures cannot be rewritten")
        .finish();
  Edits.groupAt(Lambda);
  declineIfEscapes();
  if (Lambda->getCaptureDefault() == LCD_ByRef)
    Edits.replace(Lambda->getCaptureDefaultLoc(), "=").guess();
  for (const ValueDecl *Each : Captured)
    if (!isa<FieldDecl>(Each))
      replaceCapture(nameOf(Each), hoist(Each));
  if (llvm::any_of(Captured, llvm::IsaPred<FieldDecl>)) {
    Pieces Names;
    for (const FieldDecl *Member : usedMembers())
      llvm::append_range(Names, hoist(Member));
    replaceCapture("this", Names);
  }
  return Edits.surround(Lambda, Lines, {}).finish();
}

Claim flattenCaptures(Unit &TU, const LambdaExpr *Lambda,
                      ArrayRef<const ValueDecl *> Captured) {
  return CaptureFix(TU, Lambda).build(Captured);
}

} // namespace clang::cudatidy
