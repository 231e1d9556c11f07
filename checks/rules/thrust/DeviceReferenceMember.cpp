#include "checks/core/Check.h"
#include "checks/cuda/calls/Effects.h"
#include "checks/cuda/types/DroppedCode.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"
#include "checks/rewrite/TypeNames.h"
#include "clang/Lex/Lexer.h"

namespace clang::cudatidy {
namespace {

/// Whether an expression may mean another element when it is repeated.
bool hasEffects(TokenSpan Span) {
  return llvm::any_of(Span, [](const RawToken &Token) {
    return Token.isAnyOf({"++", "--", "=", "+=", "-="}) ||
           (Token.isWord() && (&Token)[1].is("(") &&
            !isQuery(memberUseOf(Token.Text)));
  });
}

/// A member or subscript applied to a proxy, or `->` applied to an iterator.
class ProxyUse {
public:
  static std::optional<ProxyUse> of(Unit &TU, const TypedOperand &Object) {
    const RawToken *Next = Object.Tokens.Last + 1;
    QualType Element;
    if (Next->isAnyOf({".", "["}))
      Element = proxiedElement(Object.Type);
    else if (const auto Iterator = handleOf(Object.Type);
             Iterator && Iterator->Is == Handle::Form::Iterator &&
             Next->is("->"))
      Element = Iterator->Element.getUnqualifiedType();
    // Elements that own memory are a fault of the vector, not of this use.
    if (Element.isNull() || containerOf(Element) ||
        !containerMembers(Element).empty())
      return std::nullopt;
    const DeclarationName Name =
        Next->is("[") ? TU.AST.DeclarationNames.getCXXOperatorName(OO_Subscript)
                      : &TU.AST.Idents.get(Next[1].Text);
    ProxyUse Read{Object, Element, membersNamed(Element, Name)};
    if (Read.Members.empty() ||
        (Next->is(".") && !membersNamed(Object.Type, Name).empty()))
      return std::nullopt;
    return Read;
  }

  const RawToken *next() const { return Object.Tokens.Last + 1; }
  bool hasArrow() const { return next()->is("->"); }

  /// The object with all the postfix operators that follow it.
  TokenSpan whole() const {
    TokenSpan Span = Object.Tokens;
    for (;;) {
      if (Span.Last[1].isAnyOf({".", "->"}))
        Span.Last += 2;
      else if (Span.Last[1].isAnyOf({"[", "("}) && Span.Last[1].Partner)
        Span.Last = Span.Last[1].Partner;
      else
        return Span;
    }
  }

  Claim fix(Unit &TU) const {
    Editor Edits(TU, "copy the element to the host first");
    const TokenSpan Use = whole();
    const std::string Type =
        typeNameIn(Edits, Element, Object.Function, Object.Tokens);
    const bool MayChange =
        next()[2].is("(") && llvm::none_of(Members, [](const NamedDecl *Each) {
          const auto *Method =
              dyn_cast_or_null<CXXMethodDecl>(Each->getAsFunction());
          return !Method || Method->isConst();
        });
    const bool IsStatement = startsStatement(Use.First) && Use.Last[1].is(";");
    if (Use.First->InDirective)
      Edits.decline(Use.First->Loc, "this code is in the body of a macro");
    else if (isChanged(Use) || (MayChange && IsStatement) ||
             (IsStatement && Use.Last->is(")") &&
              Use.Last != next()[2].Partner))
      writeBack(Edits, Type);
    else if (needsAddress(Use))
      Edits.decline(Use.First->Loc,
                    "this needs the element itself, not a copy");
    else
      readCopy(MayChange ? Edits.guess() : Edits, Type);
    return Edits.finish();
  }

  TypedOperand Object;
  QualType Element;
  SmallVector<const NamedDecl *, 2> Members;

private:
  bool needsAddress(TokenSpan Use) const {
    const RawToken *Before = Use.First - 1;
    const auto *Field = dyn_cast<FieldDecl>(Members.front());
    return (Before->is("&") && Before[-1].isAnyOf({"(", ",", "=", "return"})) ||
           (Before->is("=") && Before[-2].isAnyOf({"&", "&&"})) ||
           (Field && Field->getType()->isArrayType() && !next()[2].is("[") &&
            Before->isAnyOf({"=", "return"}));
  }

  /// The element, as an expression that can be assigned to.
  std::string element() const {
    TokenSpan Span = Object.Tokens;
    if (!hasArrow() && Span.First->Partner == Span.Last)
      Span = {Span.First + 1, Span.Last - 1};
    return ((hasArrow() ? "*" : "") + Span.text()).str();
  }

  void readCopy(Editor &Edits, StringRef Type) const {
    const TokenSpan Span = Object.Tokens;
    const std::string Cast = formatv("static_cast<{0}>", Type);
    if (hasArrow())
      Edits.insertBefore(Span.range(), Cast + "(*").replace(next()->Loc, ").");
    else if (Span.First->Partner == Span.Last)
      Edits.insertBefore(Span.range(), Cast);
    else
      Edits.wrap(Span.range(), Cast + "(", ")");
  }

  void writeBack(Editor &Edits, StringRef Type) const {
    const TokenSpan Span = Object.Tokens;
    const RawToken *First =
        Span.First[-1].isAnyOf({"++", "--"}) ? Span.First - 1 : Span.First;
    const RawToken *End = Span.Last + 1;
    while (!End->isPadding() && !End->isAnyOf({";", ",", "}"}))
      End = std::max(End, End->Partner) + 1;
    // A member's own call changes the copy, as it is meant to.
    const RawToken *Rest = Span.Last + 1;
    while (Rest->isAnyOf({".", "->"}))
      Rest += 2;
    if (!Object.Function || !startsStatement(First) || !End->is(";") ||
        hasEffects(Span) || mayDisturb({Rest, End}, Span, Edits.TU)) {
      Edits.decline(Span.First->Loc,
                    "the changed element cannot be written back here");
      return;
    }
    const bool InBlock = First[-1].isAnyOf({";", "{", "}"});
    const std::string Break =
        ("\n" + Lexer::getIndentationForLine(First->Loc, Edits.TU.Sources))
            .str();
    const std::string Copy = Edits.freshName(
        "element", "", patternOf(Object.Function), Span.First->Loc);
    Edits
        .replace({First->Loc, hasArrow() ? next()->Loc : Span.Last->Loc},
                 formatv("{0}{1} {2} = {3};{4}{5}{2}{6}",
                         InBlock ? "" : "{" + Break, Type, Copy, element(),
                         Break, First == Span.First ? "" : First->Text,
                         hasArrow() ? "." : ""))
        .insertAfter(End->Loc, formatv("{0}{1} = {2};{3}", Break, element(),
                                       Copy, InBlock ? "" : Break + "}"));
  }
};

class DeviceReferenceMemberCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const RecoveryExpr *Failed : TU.Code.all<RecoveryExpr>()) {
      if (Failed->subExpressions().empty())
        continue;
      TypedOperand Object =
          TypedOperand::of(Failed->subExpressions().front(), TU);
      if (const RawToken *Member =
              TU.Raw.at(TU.Sources.getSpellingLoc(Failed->getEndLoc()));
          Member && Member->InDirective && Member->isQualified())
        Object.Tokens = {Member - 2, Member - 2};
      if (Object.Tokens)
        inspectUse(TU, Object, Failed->getSourceRange());
    }
    for (const TypedOperand &Object : TU.get<DroppedCode>().Operands)
      inspectUse(TU, Object, Object.Tokens.range());
  }

  void inspectUse(Unit &TU, const TypedOperand &Object, SourceRange Place) {
    const std::optional<ProxyUse> Use = ProxyUse::of(TU, Object);
    if (!Use)
      return;
    const std::string Wanted =
        Use->next()->is("[") ? "'[]'" : "member " + quote(Use->Members.front());
    const std::string Subject = Object.Tokens.First->InDirective
                                    ? "the object in this macro"
                                    : ("'" + Object.Tokens.text() + "'").str();
    report(Place.getBegin(),
           formatv("{0} {1} a thrust::device_reference that stands for a '{2}' "
                   "on the GPU, and has no {3}; copy the element out first",
                   Subject, Use->hasArrow() ? "leads to" : "is",
                   TU.spell(Use->Element), Wanted),
           Object.Function)
        .explains(Place)
        .explains(statementAround(Object.Tokens.First).range())
        .fix(Use->fix(TU));
  }
};

} // namespace

extern const Rule DeviceReferenceMember{
    "thrust-device-reference-member", Enabled::ByDefault, Fixes::Safe,
    "A member of an element is used through a device_reference.",
    make<DeviceReferenceMemberCheck>};

} // namespace clang::cudatidy
