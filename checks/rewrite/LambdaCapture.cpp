#include "checks/cuda/DeviceCode.h"
#include "checks/rewrite/ContainerFixes.h"
#include "checks/rewrite/DeviceUses.h"

namespace clang::cudatidy {

/// Puts Names in place of the captured container in the capture list.
static void rewriteCaptureList(Editor &Edits, const LambdaExpr *Lambda,
                               const ValueDecl *Captured, Pieces Names) {
  const RawToken *Open = Edits.TU.Raw.at(Lambda->getBeginLoc());
  const SmallVector<TokenSpan> Items = itemsIn(Open);
  const auto *const Own = llvm::find_if(Items, [&](TokenSpan Item) {
    return Item.Last->is(isa<FieldDecl>(Captured) ? "this" : nameOf(Captured));
  });
  const bool HasDefault = Lambda->getCaptureDefault() != LCD_None;
  if (Lambda->getCaptureDefault() == LCD_ByRef)
    Edits.replace(Lambda->getCaptureDefaultLoc(), "=").guess();
  if (Own == Items.end())
    return;

  const bool IsStillUsed =
      isa<FieldDecl>(Captured)
          ? llvm::any_of(Edits.TU.Code.statementsOf(Lambda->getCallOperator()),
                         [&](const Stmt *Node) {
                           const auto *Use = dyn_cast<MemberExpr>(Node);
                           return Use && Use->getMemberDecl() != Captured &&
                                  isa<CXXThisExpr>(asWritten(Use->getBase()));
                         })
          : !containerBehind(Captured->getType());
  if (HasDefault) {
    if (!IsStillUsed)
      Edits.replace({Own->First[-1].Loc, Own->Last->Loc}, "");
    return;
  }
  if (IsStillUsed)
    Names.insert(Names.begin(), {"", Own->text().str()});
  Edits.replace(Own->range(), std::move(Names));
}

ContainerFix flattenCapture(Unit &TU, const LambdaExpr *Lambda,
                            const ValueDecl *Captured) {
  Editor Edits(TU, "capture a pointer to the elements");
  const FunctionDecl *Outer = TU.Code.function(Lambda);
  const FunctionDecl *Operator = Lambda->getCallOperator();
  const TokenSpan Body = bodyTokens(TU, Operator);
  if (!Outer || !Body || Captured->isInitCapture())
    return {Edits
                .decline(Lambda->getBeginLoc(),
                         "this lambda's captures cannot be rewritten")
                .finish()};

  DeviceUses Uses(Edits, partsOf(Edits, Captured->getType(), nameOf(Captured),
                                 Outer, Lambda->getBeginLoc(), false));
  Uses.keepPlainMembers();
  if (isa<VarDecl>(Captured))
    Uses.rewriteAll(Captured, Body, Outer);
  else
    for (const RawToken &Token : Body)
      if (names(TU, Token, Captured))
        Uses.rewrite({(&Token)[-2].is("this") ? &Token - 2 : &Token, &Token},
                     Outer);
  Uses.finish();

  const bool IsStored = TU.Code.initialized(Lambda) != nullptr;
  Source From{nameOf(Captured).str(), Captured->getType().getNonReferenceType(),
              Lambda, !IsStored};
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Outer);
      Method && Method->isConst() && isa<FieldDecl>(Captured))
    From.Type.addConst();
  if (From.Type->isPointerType())
    From = {"(*" + From.Text + ")", From.Type->getPointeeType(), Lambda,
            !IsStored};
  if (const TokenSpan Whole = bodyTokens(TU, Outer);
      IsStored && Whole && mayResize({Body.Last, Whole.Last}, nameOf(Captured)))
    Edits.decline(Lambda->getBeginLoc(),
                  quote(Captured) + " is resized later, which would leave the "
                                    "pointer dangling");

  Pieces Lines;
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
      const StringRef Name =
          StringRef(Declaration).substr(Declaration.find_last_of(" *") + 1);
      Names.push_back({When, Name.str()});
      Lines.push_back({When, formatv("{0} = {1};",
                                     Outer->isTemplateInstantiation()
                                         ? "const auto " + Name.str()
                                         : Declaration,
                                     Value->Text)});
    }
  }
  Edits.surround(Lambda, Lines, {});
  rewriteCaptureList(Edits, Lambda, Captured, std::move(Names));
  return {Edits.finish(), Uses.writes()};
}

} // namespace clang::cudatidy
