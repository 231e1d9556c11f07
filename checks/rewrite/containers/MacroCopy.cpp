#include "checks/rewrite/containers/MacroCopy.h"
#include "checks/cuda/calls/Calls.h"
#include "checks/rewrite/containers/Parts.h"

namespace clang::cudatidy {

static const RawToken *firstToken(Unit &TU, const Expr *Value) {
  return TU.Raw.at(TU.Sources.getSpellingLoc(Value->getBeginLoc()));
}

static std::optional<Container> vectorIn(const Expr *Value) {
  const auto *SizeOf = dyn_cast<UnaryExprOrTypeTraitExpr>(Value);
  const Expr *Object = SizeOf && !SizeOf->isArgumentType()
                           ? SizeOf->getArgumentExpr()
                           : addressedBy(Value);
  const auto Vector = Object ? containerOf(Object->getType()) : std::nullopt;
  return Vector && Vector->IsVector && !containerOf(Vector->Element)
             ? Vector
             : std::nullopt;
}

bool isSpelledInMacro(Unit &TU, const Expr *Value) {
  if (Value->getBeginLoc().isFileID() || !vectorIn(Value) ||
      !TU.Sources.isInMainFile(TU.Sources.getSpellingLoc(Value->getBeginLoc())))
    return false;
  const RawToken *First = firstToken(TU, Value);
  return First && First->InDirective && First->isAnyOf({"&", "sizeof"});
}

/// Declines if a use of the macro around First gives it another kind of object,
/// or is not compiled.
static void declineOtherUses(Editor &Edits, const RawToken *First,
                             const Container &Vector) {
  Unit &TU = Edits.TU;
  llvm::SmallPtrSet<const RawToken *, 8> Seen;
  for (const Expr *Each : TU.Code.all<Expr>()) {
    if (!isa<UnaryOperator, UnaryExprOrTypeTraitExpr>(Each) ||
        TU.Sources.getSpellingLoc(Each->getBeginLoc()) != First->Loc)
      continue;
    Seen.insert(TU.Raw.at(Each->getBeginLoc()));
    const std::optional<Container> Other = vectorIn(Each);
    if (!Other || Other->Elements != Vector.Elements)
      Edits.decline(Each->getBeginLoc(),
                    "the macro gets another kind of object here");
  }
  const RawToken *Name = First;
  while (!Name[-1].is("define") && !Name->isPadding())
    --Name;
  for (const FileID File : TU.Code.files())
    for (const RawToken &Token : TU.Raw.inFile(File))
      if (Token.is(Name->Text) && &Token != Name && !Seen.contains(&Token) &&
          !(&Token)[-1].is("undef"))
        Edits.decline(Token.Loc, "this use of the macro cannot be checked");
}

void useElementsInMacro(Editor &Edits, const Expr *Value) {
  const RawToken *First = firstToken(Edits.TU, Value);
  const RawToken *Last = First[1].is("(") ? First[1].Partner : First + 1;
  // The operator must make up a whole argument, apart from a cast.
  if (!Last || !Last[1].isAnyOf({",", ")"}) ||
      !First[-1].isAnyOf({",", "(", ")"})) {
    Edits.decline(Value->getBeginLoc(),
                  "this code comes from the body of a macro");
    return;
  }
  const Container Vector = *vectorIn(Value);
  declineOtherUses(Edits, First, Vector);
  const StringRef Written = TokenSpan{First + 1, Last}.text();
  const std::string Object =
      First[1].is("(") ? Written.str() : ("(" + Written + ")").str();
  const std::string Pointer = rawPointerTo(Object, Vector);
  Edits.guess().replace(
      {First->Loc, Last->Loc},
      First->is("&")
          ? Pointer
          : formatv("{0}.size() * sizeof(*{1})", Object, Pointer).str());
  const Location Where = Edits.TU.locate(First->Loc);
  Edits.Share.Key = Where.Path + "@" + std::to_string(Where.Offset);
}

} // namespace clang::cudatidy
