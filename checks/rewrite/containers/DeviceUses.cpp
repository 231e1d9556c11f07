#include "checks/rewrite/containers/DeviceUses.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/types/Members.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

/// Whether a function of the user's might take a reference and write to it.
static bool mayTakeReference(Unit &TU, const RawToken &Callee) {
  if (!Callee.isWord())
    return true;
  return llvm::any_of(
             TU.Code.declared<FunctionDecl>(Callee.Text),
             [](auto *Function) {
               return llvm::any_of(Function->parameters(), [](auto *Parameter) {
                 const QualType Type = Parameter->getType();
                 return Type->isReferenceType() &&
                        !Type.getNonReferenceType().isConstQualified();
               });
             }) ||
         Callee.is("swap");
}

void DeviceUses::Usage::noteAccess(Unit &TU, TokenSpan Element) {
  for (;; Element = withParentheses(Element)) {
    const RawToken *Next = Element.Last + 1;
    if (Next->is("[") && Next->Partner)
      Element.Last = Next->Partner;
    else if (Next->is("."))
      Element.Last = Next + 1;
    else if (withParentheses(Element).First == Element.First)
      break;
  }
  const RawToken *Before = Element.First - 1;
  const RawToken *After = Element.Last + 1;
  Writes |= isChanged(Element);
  const bool IsAddressed = Before->is("&") && !endsOperand(Before[-1]);
  Writes |= IsAddressed && Before[-2].Text.starts_with("atomic") &&
            TU.Code.declared<FunctionDecl>(Before[-2].Text).empty();
  const bool IsBound = Before->is("=") && Before[-2].isAnyOf({"&", "&&"});
  const RawToken *Open = enclosingBracket(Element.First);
  const bool IsPassed = Before->isAnyOf({"(", ","}) &&
                        After->isAnyOf({")", ","}) && Open &&
                        mayTakeReference(TU, Open[-1]);
  MayWrite |= Writes || IsAddressed || IsBound || IsPassed || After->is("(");
}

SmallVector<Part::Need> DeviceUses::Usage::needsOf(const Part &Target) const {
  using enum Part::Need;
  const bool IsTable = AsRows || Target.Form == Part::Shape::Rows;
  SmallVector<Part::Need> Needs{Any, IsTable ? Table : Flat,
                                IsTable ? (MayWrite ? WriteRows : ReadRows)
                                        : (MayWrite ? Write : Read)};
  if (NeedsSize)
    Needs.push_back(IsTable ? RowSizes : Size);
  if (NeedsRowCount)
    Needs.push_back(RowCount);
  return Needs;
}

/// Text in parentheses, unless it stands by itself in the place of Span.
static std::string grouped(TokenSpan Span, const std::string &Text) {
  const bool IsBare = Span.First[-1].isAnyOf({"(", ",", "=", "return"}) &&
                      Span.Last[1].isAnyOf({")", ",", ";"});
  return IsBare ? Text : "(" + Text + ")";
}

void DeviceUses::replace(TokenSpan Span, StringRef Text) {
  if (Span.text() != Text)
    Edits.replace(Span.range(), Text.str());
}

void DeviceUses::giveUp(TokenSpan Use) {
  Edits.decline(Use.First->Loc, ("this use of '" + Use.text() +
                                 "' needs more than a pointer and a size")
                                    .str());
}

void DeviceUses::rewriteAll(const ValueDecl *Variable, TokenSpan Span,
                            const FunctionDecl *Function) {
  if (!Span) {
    Edits.decline(Function->getLocation(), "a macro writes this function");
    return;
  }
  for (const Expr *Use : Edits.TU.Code.references(Variable))
    if (Edits.TU.written(Use->getExprLoc()).isInvalid() ||
        !Edits.TU.Raw.at(Use->getExprLoc())->is(nameOf(Variable)))
      Edits.decline(Use->getExprLoc(), "a macro uses " + quote(Variable));
  for (const RawToken &Token : Span) {
    if (!Token.is(nameOf(Variable)) || Token.isQualified())
      continue;
    if (names(Edits.TU, Token, Variable))
      rewrite({&Token, &Token}, Function);
    else
      Edits.decline(Token.Loc, "something else is called " + quote(Variable));
  }
}

void DeviceUses::rewrite(TokenSpan Object, const FunctionDecl *Function,
                         StringRef Prefix) {
  const llvm::SaveAndRestore InFunction(Current, Function);
  for (auto [Target, Seen] : llvm::zip(Parts, Usages)) {
    TokenSpan Use = Object;
    if (!llvm::all_of(Target.Members, [&](const FieldDecl *Member) {
          Use.Last += 2;
          return Use.Last[-1].isAnyOf({".", "->"}) &&
                 Use.Last->is(nameOf(Member));
        }))
      continue;

    rewritePart(Use, Target, Prefix, Seen);
    return;
  }
  if (!passObjectOn(Object, Prefix))
    giveUp(Object);
}

void DeviceUses::rewritePart(TokenSpan Use, const Part &Target,
                             StringRef Prefix, Usage &Seen) {
  using enum Part::Shape;
  Seen.IsUsed = true;
  const std::string Name = Prefix.str() + Target.Name;
  const std::string Size = Prefix.str() + Target.SizeName;
  const RawToken *Next = Use.Last + 1;
  if (Target.Form == Vector || (Target.Form == Pointer && Next->is("->"))) {
    Seen.AsFlat = true;
    return rewriteVector({Use, Name, Size}, Seen);
  }
  if (Target.Form == Value) {
    Usage Access;
    Access.noteAccess(Edits.TU, Use);
    if ((Access.MayWrite && !Target.Type->isPointerType()) ||
        (Use.First[-1].is("return") &&
         Current->getReturnType()->isReferenceType()))
      Edits.decline(
          Use.First->Loc,
          "a member that may be written here cannot be passed by value");
    return replace(Use, Name);
  }
  if (Target.Form == Pointer && Use.First[-1].is("*") && !Next->is("[")) {
    Seen.AsFlat = true;
    return rewriteVector(
        {withParentheses({Use.First - 1, Use.Last}), Name, Size}, Seen);
  }
  const RowTable Table{Name, Prefix.str() + Target.RowSizesName,
                       Prefix.str() + Target.RowCountName};
  if (Target.Form == Rows && rewriteRows(Use, Table, Seen)) {
    Seen.AsRows = true;
    return;
  }
  if (Target.Form != Unsupported && passOn(Use, Target, Seen, Prefix))
    return;
  if (Target.Form == Unsupported || !Next->is("[") || !Next->Partner)
    return giveUp(Use);

  const TokenSpan Item{Use.First, Next->Partner};
  const RawToken *After = Item.Last + 1;
  const bool IsRow =
      Target.Form == Rows || After->is("[") ||
      (After->is(".") && After[2].is("(") &&
       isQuery(memberUseOf(After[1].Text))) ||
      Use.First[-1].is(":") ||
      (After->is(";") && Use.First[-1].is("=") && Use.First[-3].is("&") &&
       Use.First[-4].isAnyOf({">", "auto"}));
  if (IsRow) {
    Seen.AsRows = true;
    return rewriteVector(
        Table.row(Item, TokenSpan{Next + 1, Next->Partner - 1}.text()), Seen);
  }
  // The pointer was indexed as if it pointed at the elements.
  Seen.AsFlat = true;
  replace(Use, Name);
  Seen.noteAccess(Edits.TU, Item);
}

DeviceUses::Vector DeviceUses::RowTable::row(TokenSpan Tokens,
                                             StringRef Index) const {
  return {Tokens, (Pointers + "[" + Index + "]").str(),
          (Sizes + "[" + Index + "]").str()};
}

/// The uses of a vector of vectors other than `[]`.
bool DeviceUses::rewriteRows(TokenSpan Use, const RowTable &Table,
                             Usage &Seen) {
  if (countThrough(Use, Table.Count,
                   [&](TokenSpan Variable, StringRef Index, TokenSpan Body) {
                     const Vector Row = Table.row(Use, Index);
                     SmallVector<std::string> Lines{formatv(
                         "auto *{0} = {1};", Variable.Last->Text, Row.Pointer)};
                     if (auto Size =
                             rewriteAliasUses(Variable.Last, Body, Row, Seen))
                       Lines.push_back(*Size);
                     return Lines;
                   })) {
    Seen.NeedsRowCount = true;
    return true;
  }
  const RawToken *Member = Use.Last + 2;
  if (!Member[-1].is(".") || !Member[1].is("(") || !Member[1].Partner)
    return false;
  const TokenSpan Whole{Use.First, Member[1].Partner};
  const MemberUse Does = memberUseOf(Member->Text);
  Seen.NeedsRowCount |= llvm::is_contained(
      {MemberUse::Size, MemberUse::Empty, MemberUse::Back}, Does);
  if (Does == MemberUse::Size)
    replace(Whole, Table.Count);
  else if (Does == MemberUse::Empty)
    replace(Whole, grouped(Whole, Table.Count + " == 0"));
  else if (Does == MemberUse::At)
    rewriteVector(
        Table.row(Whole, TokenSpan{Member + 2, Whole.Last - 1}.text()), Seen);
  else if (Does == MemberUse::Front)
    rewriteVector(Table.row(Whole, "0"), Seen);
  else if (Does == MemberUse::Back)
    rewriteVector(Table.row(Whole, Table.Count + " - 1"), Seen);
  else
    return false;
  return true;
}

void DeviceUses::rewriteVector(const Vector &Use, Usage &Seen) {
  const RawToken *Next = Use.Tokens.Last + 1;
  if (Next->is("[") && Next->Partner) {
    replace(Use.Tokens, Use.Pointer);
    Seen.noteAccess(Edits.TU, {Use.Tokens.First, Next->Partner});
  } else if (!(Next->isAnyOf({".", "->"})
                   ? rewriteMemberCall(Use, Next + 1, Seen)
                   : rewriteRangeFor(Use, Seen) || rewriteAlias(Use, Seen) ||
                         rewriteHelperCall(Use, Seen))) {
    giveUp(Use.Tokens);
  }
}

bool DeviceUses::rewriteMemberCall(const Vector &Use, const RawToken *Member,
                                   Usage &Seen) {
  if (!Member[1].is("(") || !Member[1].Partner)
    return false;
  TokenSpan Whole{Use.Tokens.First, Member[1].Partner};
  const MemberUse Does = memberUseOf(Member->Text);
  if (Does == MemberUse::At) {
    replace({Whole.First, Member + 1}, Use.Pointer + "[");
    replace({Whole.Last, Whole.Last}, "]");
    Seen.noteAccess(Edits.TU, Whole);
    return true;
  }
  std::string Text;
  if (Does == MemberUse::Size)
    Text = Use.Size;
  else if (Does == MemberUse::Empty)
    Text = grouped(Whole, Use.Size + " == 0");
  else if (llvm::is_contained({MemberUse::Data, MemberUse::Begin}, Does))
    Text = Use.Pointer;
  else if (Does == MemberUse::End)
    Text = grouped(Whole, Use.Pointer + " + " + Use.Size);
  else if (Does == MemberUse::Front)
    Text = Use.Pointer + "[0]";
  else if (Does == MemberUse::Back)
    Text = Use.Pointer + "[" + Use.Size + " - 1]";
  else
    return false;

  if (Does == MemberUse::Data && Whole.Last[1].is(".") &&
      Whole.Last[2].is("get"))
    Whole.Last += 4;
  if (Whole.First[-2].is("raw_pointer_cast") && Whole.First[-4].is("thrust") &&
      !Whole.First[-4].isQualified() &&
      Whole.First[-1].Partner == Whole.Last + 1)
    Whole = {Whole.First - 4, Whole.Last + 1};
  const bool IsPointer = llvm::is_contained(
      {MemberUse::Data, MemberUse::Begin, MemberUse::End}, Does);
  if (IsPointer)
    deduceIteratorType(Whole.First);
  Seen.NeedsSize |= llvm::is_contained(
      {MemberUse::Size, MemberUse::Empty, MemberUse::End, MemberUse::Back},
      Does);
  const ParmVarDecl *Receiver = receiverOf(Whole).first;
  Seen.MayWrite |= IsPointer && !Member->isAnyOf({"cbegin", "cend"}) &&
                   !(Receiver && Receiver->getType()->isPointerType() &&
                     Receiver->getType()->getPointeeType().isConstQualified());
  if (llvm::is_contained({MemberUse::Front, MemberUse::Back}, Does))
    Seen.noteAccess(Edits.TU, Whole);
  replace(Whole, Text);
  return true;
}

/// A variable that spells out Thrust's iterator type cannot hold a raw pointer.
void DeviceUses::deduceIteratorType(const RawToken *Initializer) {
  const RawToken *Name = Initializer - 2;
  TokenSpan Type{statementAround(Name).First, Name - 1};
  if (Type.First->is("for"))
    Type.First += 2;
  if (Name[1].is("=") && Type.First <= Type.Last &&
      llvm::any_of(Type,
                   [](const RawToken &Token) {
                     return Token.isAnyOf(
                         {"iterator", "const_iterator", "device_ptr"});
                   }) &&
      llvm::none_of(Type, [](const RawToken &Token) {
        return Token.isAnyOf({"=", "("});
      }))
    replace(Type, "auto");
}

bool DeviceUses::countThrough(TokenSpan Range, StringRef Count,
                              llvm::function_ref<SmallVector<std::string>(
                                  TokenSpan, StringRef, TokenSpan)>
                                  Bind) {
  const RawToken *Close = Range.Last + 1;
  if (!Range.First[-1].is(":") || !Close->is(")") || !Close->Partner ||
      !Close->Partner[-1].is("for"))
    return false;
  const TokenSpan Body{Close + 1, endOfStatement(Close + 1)};
  const TokenSpan Variable{Close->Partner + 1, Range.First - 2};
  if (!Body.Last || Variable.text().contains(';'))
    return false;

  const std::string Index =
      Edits.freshName(Variable.Last->Text, "index", Current, Close->Loc);
  const StringRef Written =
      Lexer::getIndentationForLine(Close->Loc, Edits.TU.Sources);
  const std::string Outer =
      Written.size() < LoopIndent.size() ? LoopIndent : Written.str();
  const std::string Inner = Outer + Edits.indentStep(Current->getBody());
  const llvm::SaveAndRestore InLoop(LoopIndent, Inner);
  replace({Variable.First, Range.Last},
          formatv("size_t {0} = 0; {0} < {1}; ++{0}", Index, Count).str());
  const RawToken *Head = Body.First->is("{") ? Body.First : Close;
  std::string Opening = Head == Close ? " {" : "";
  for (const std::string &Line : Bind(Variable, Index, Body))
    Opening += ("\n" + Twine(Inner) + Line).str();
  const SourceManager &Sources = Edits.TU.Sources;
  if (Sources.getSpellingLineNumber(Head->Loc) ==
      Sources.getSpellingLineNumber(Head[1].Loc))
    Opening += "\n" + Inner.substr(1);
  Edits.insertAfter(Head->Loc, Opening);
  if (Head == Close)
    Edits.insertAfter(Body.Last->Loc, "\n" + Outer + "}");
  return true;
}

bool DeviceUses::rewriteRangeFor(const Vector &Use, Usage &Seen) {
  return countThrough(
      Use.Tokens, Use.Size,
      [&](TokenSpan Variable, StringRef Index, TokenSpan) {
        Seen.NeedsSize = true;
        Seen.MayWrite |=
            Variable.text().contains('&') && !Variable.First->is("const");
        return SmallVector<std::string>{
            formatv("{0} = {1}[{2}];", Variable.text(), Use.Pointer, Index)};
      });
}

std::optional<std::string> DeviceUses::rewriteAliasUses(const RawToken *Name,
                                                        TokenSpan Scope,
                                                        const Vector &Target,
                                                        Usage &Seen) {
  const std::string Size =
      Edits.freshName(Name->Text, "size", Current, Name->Loc);
  Usage Alias;
  for (const RawToken &Token : Scope)
    if (Token.is(Name->Text) && !Token.isQualified())
      rewriteVector({{&Token, &Token}, Name->Text.str(), Size}, Alias);
  if (Alias.MayWrite && !Name[-1].isAnyOf({"&", "&&"}))
    Edits.decline(Name->Loc, ("'" + Name->Text +
                              "' is a copy, and device code may write to it")
                                 .str());
  Seen.NeedsSize |= Alias.NeedsSize;
  Seen.MayWrite |= Alias.MayWrite;
  Seen.Writes |= Alias.Writes;
  if (!Alias.NeedsSize)
    return std::nullopt;
  return formatv("const size_t {0} = {1};", Size, Target.Size);
}

/// `auto &row = rows[i];` becomes a pointer, with a size if its uses need one.
bool DeviceUses::rewriteAlias(const Vector &Use, Usage &Seen) {
  const RawToken *Name = Use.Tokens.First - 2;
  const RawToken *End = Use.Tokens.Last + 1;
  const RawToken *Block = enclosingBracket(Name);
  if (!Name[1].is("=") || !End->is(";") || !Name->isWord() || !Block ||
      !Block->is("{") || statementAround(Name).First == Name ||
      Name->isQualified())
    return false;

  replace({statementAround(Name).First, Name}, ("auto *" + Name->Text).str());
  replace(Use.Tokens, Use.Pointer);
  if (const auto Size =
          rewriteAliasUses(Name, {End, Block->Partner}, Use, Seen))
    Edits.insertAfter(
        End->Loc,
        ("\n" + Lexer::getIndentationForLine(Name->Loc, Edits.TU.Sources) +
         *Size)
            .str());
  return true;
}

void DeviceUses::finish() {
  settleOtherCallers();
  const bool NoneUsed =
      llvm::none_of(Usages, [](const Usage &Each) { return Each.IsUsed; });
  for (auto [Target, Seen] : llvm::zip(Parts, Usages)) {
    if (!Seen.IsUsed && !(NoneUsed && Target.Members.empty()))
      continue;
    if (Seen.AsRows && Seen.AsFlat)
      Edits.decline({}, "'" + Target.Name +
                            "' is used both as one vector and as several");
    for (const Part::Need Wanted : Seen.needsOf(Target))
      Edits.need(Target.when(Wanted));
  }
}

} // namespace clang::cudatidy
