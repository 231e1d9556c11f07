#include "checks/rewrite/DeviceUses.h"
#include "checks/cuda/DeviceCode.h"
#include "checks/cuda/ExecutionSpace.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

SmallVector<const RawToken *> allMentions(Unit &TU, const NamedDecl *Target) {
  SmallVector<const RawToken *> Found;
  for (const FileID File : TU.Code.files())
    for (const RawToken &Token : TU.Raw.inFile(File))
      if (names(TU, Token, Target) &&
          !(Token.InDirective && (&Token)[1].isAnyOf({".", "/", ">"})))
        Found.push_back(&Token);
  return Found;
}

static bool endsOperand(const RawToken &Token) {
  return (Token.isWord() && !Token.isAnyOf({"return", "else"})) ||
         Token.isAnyOf({")", "]"}) || Token.Kind == tok::numeric_constant;
}

/// Whether a `(` starts an argument list, and not a nested expression.
static bool startsArguments(const RawToken *Open) {
  return Open->is("(") && (endsOperand(Open[-1]) || Open[-1].is(">")) &&
         !(Open[-1].is(")") && Open[-1].Partner &&
           Open[-1].Partner[-1].isAnyOf({"if", "for", "while"}));
}

static TokenSpan withParentheses(TokenSpan Span) {
  while (Span.First[-1].Partner == Span.Last + 1 && Span.First[-1].is("(") &&
         !startsArguments(Span.First - 1))
    Span = {Span.First - 1, Span.Last + 1};
  return Span;
}

/// Whether a function of the user's might take a reference and write to it.
static bool mayTakeReference(Unit &TU, const RawToken &Callee) {
  if (!Callee.isWord())
    return true;
  return llvm::any_of(
             TU.Code.declared<FunctionDecl>(),
             [&](auto *Function) {
               return Callee.is(nameOf(Function)) &&
                      llvm::any_of(Function->parameters(), [](auto *Parameter) {
                        const QualType Type = Parameter->getType();
                        return Type->isReferenceType() &&
                               !Type.getNonReferenceType().isConstQualified();
                      });
             }) ||
         Callee.is("swap");
}

static void noteElementAccess(Unit &TU, TokenSpan Element,
                              DeviceUses::Usage &Seen) {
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
  Seen.Writes |= Before->isAnyOf({"++", "--"}) ||
                 After->isAnyOf({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
                                 "^=", "<<=", ">>=", "++", "--"});
  const bool IsAddressed = Before->is("&") && !endsOperand(Before[-1]);
  Seen.Writes |= IsAddressed && Before[-2].Text.starts_with("atomic");
  const bool IsBound = Before->is("=") && Before[-2].isAnyOf({"&", "&&"});
  const RawToken *Open = enclosingBracket(Element.First);
  const bool IsPassed = Before->isAnyOf({"(", ","}) &&
                        After->isAnyOf({")", ","}) && Open &&
                        mayTakeReference(TU, Open[-1]);
  Seen.MayWrite |=
      Seen.Writes || IsAddressed || IsBound || IsPassed || After->is("(");
}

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

/// The helper's parameter that Argument is given to, and the call's bracket.
static std::pair<const ParmVarDecl *, const RawToken *>
receiverOf(Unit &TU, TokenSpan Argument) {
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

/// The last token of the statement that starts at First, or null.
static const RawToken *endOfStatement(const RawToken *First) {
  if (First->is("{"))
    return First->Partner;
  if (First->InDirective || First->isAnyOf({"do", "try"}))
    return nullptr;
  if (First->isAnyOf({"if", "for", "while", "switch"})) {
    const RawToken *Close = First[First[1].is("constexpr") ? 2 : 1].Partner;
    const RawToken *Last = Close ? endOfStatement(Close + 1) : nullptr;
    return Last && First->is("if") && Last[1].is("else")
               ? endOfStatement(Last + 2)
               : Last;
  }
  // A brace here may be the block of a loop that a macro writes.
  const RawToken *Last = First;
  while (!Last->isAnyOf({";", "{", "}"}) && !Last->isPadding())
    Last = std::max(Last + 1, Last->Partner);
  return Last->is(";") ? Last : nullptr;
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
    noteElementAccess(Edits.TU, Use, Access);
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
       After[1].isAnyOf({"size", "empty", "data", "begin", "end", "cbegin",
                         "cend", "front", "back", "at"})) ||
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
  noteElementAccess(Edits.TU, Item, Seen);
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
  Seen.NeedsRowCount |= Member->isAnyOf({"size", "empty", "back"});
  if (Member->is("size"))
    replace(Whole, Table.Count);
  else if (Member->is("empty"))
    replace(Whole, grouped(Whole, Table.Count + " == 0"));
  else if (Member->is("at"))
    rewriteVector(
        Table.row(Whole, TokenSpan{Member + 2, Whole.Last - 1}.text()), Seen);
  else if (Member->is("front"))
    rewriteVector(Table.row(Whole, "0"), Seen);
  else if (Member->is("back"))
    rewriteVector(Table.row(Whole, Table.Count + " - 1"), Seen);
  else
    return false;
  return true;
}

void DeviceUses::rewriteVector(const Vector &Use, Usage &Seen) {
  const RawToken *Next = Use.Tokens.Last + 1;
  if (Next->is("[") && Next->Partner) {
    replace(Use.Tokens, Use.Pointer);
    noteElementAccess(Edits.TU, {Use.Tokens.First, Next->Partner}, Seen);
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
  if (Member->is("at")) {
    replace({Whole.First, Member + 1}, Use.Pointer + "[");
    replace({Whole.Last, Whole.Last}, "]");
    noteElementAccess(Edits.TU, Whole, Seen);
    return true;
  }
  std::string Text;
  if (Member->is("size"))
    Text = Use.Size;
  else if (Member->is("empty"))
    Text = grouped(Whole, Use.Size + " == 0");
  else if (Member->isAnyOf({"data", "begin", "cbegin"}))
    Text = Use.Pointer;
  else if (Member->isAnyOf({"end", "cend"}))
    Text = grouped(Whole, Use.Pointer + " + " + Use.Size);
  else if (Member->is("front"))
    Text = Use.Pointer + "[0]";
  else if (Member->is("back"))
    Text = Use.Pointer + "[" + Use.Size + " - 1]";
  else
    return false;

  if (Member->is("data") && Whole.Last[1].is(".") && Whole.Last[2].is("get"))
    Whole.Last += 4;
  if (Whole.First[-2].is("raw_pointer_cast") && Whole.First[-4].is("thrust") &&
      !Whole.First[-4].isQualified() &&
      Whole.First[-1].Partner == Whole.Last + 1)
    Whole = {Whole.First - 4, Whole.Last + 1};
  if (Member->isAnyOf({"data", "begin", "cbegin", "end", "cend"}))
    deduceIteratorType(Whole.First);
  Seen.NeedsSize |= Member->isAnyOf({"size", "empty", "end", "cend", "back"});
  const ParmVarDecl *Receiver = receiverOf(Edits.TU, Whole).first;
  Seen.MayWrite |= Member->isAnyOf({"data", "begin", "end"}) &&
                   !(Receiver && Receiver->getType()->isPointerType() &&
                     Receiver->getType()->getPointeeType().isConstQualified());
  if (Member->isAnyOf({"front", "back"}))
    noteElementAccess(Edits.TU, Whole, Seen);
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
    noteElementAccess(TU, {&Token, Next->Partner}, Seen);
  }
  const std::string Type =
      TU.spell(Parameter->getType().getNonReferenceType().getUnqualifiedType());
  return llvm::count_if(
             TU.Raw.in(Helper->getSourceRange()),
             [&](const RawToken &Token) { return Token.is(Type); }) == 1;
}

/// The values that stand in for a part that is used in this way.
static SmallVector<Part::Need> needsOf(const Part &Target,
                                       const DeviceUses::Usage &Seen) {
  using enum Part::Need;
  const bool AsRows = Seen.AsRows || Target.Form == Part::Shape::Rows;
  SmallVector<Part::Need> Needs{Any, AsRows ? Table : Flat,
                                AsRows ? (Seen.MayWrite ? WriteRows : ReadRows)
                                       : (Seen.MayWrite ? Write : Read)};
  if (Seen.NeedsSize)
    Needs.push_back(AsRows ? RowSizes : Size);
  if (Seen.NeedsRowCount)
    Needs.push_back(RowCount);
  return Needs;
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
      for (const Part::Need Wanted : needsOf(Target, Seen))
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
  const auto [Parameter, Open] = receiverOf(Edits.TU, Argument);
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
  if (const ParmVarDecl *Parameter = receiverOf(Edits.TU, Use.Tokens).first;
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

void DeviceUses::finish() {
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
  const bool NoneUsed =
      llvm::none_of(Usages, [](const Usage &Each) { return Each.IsUsed; });
  for (auto [Target, Seen] : llvm::zip(Parts, Usages)) {
    if (!Seen.IsUsed && !(NoneUsed && Target.Members.empty()))
      continue;
    if (Seen.AsRows && Seen.AsFlat)
      Edits.decline({}, "'" + Target.Name +
                            "' is used both as one vector and as several");
    for (const Part::Need Wanted : needsOf(Target, Seen))
      Edits.need(Target.when(Wanted));
  }
}

} // namespace clang::cudatidy
