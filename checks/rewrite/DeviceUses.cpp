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
    if (Access.MayWrite && !Target.Type->isPointerType())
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
  if (Target.Form == Rows && Next->is(".") && Next[1].is("size")) {
    Seen.AsRows = Seen.NeedsRowCount = true;
    return replace({Use.First, Next + 3}, Prefix.str() + Target.RowCountName);
  }
  if (Target.Form != Unsupported && passOn(Use, Target, Seen, Prefix))
    return;
  if (Target.Form == Unsupported || !Next->is("[") || !Next->Partner)
    return giveUp(Use);

  const TokenSpan Item{Use.First, Next->Partner};
  const RawToken *After = Item.Last + 1;
  const StringRef Index = TokenSpan{Next, Next->Partner}.text();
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
    return rewriteVector({Item, Name + Index.str(),
                          (Prefix + Target.RowSizesName + Index).str()},
                         Seen);
  }
  // The pointer was indexed as if it pointed at the elements.
  Seen.AsFlat = true;
  replace(Use, Name);
  noteElementAccess(Edits.TU, Item, Seen);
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
  const bool Bare = Whole.First[-1].isAnyOf({"(", ",", "=", "return"}) &&
                    Whole.Last[1].isAnyOf({")", ",", ";"});
  auto Grouped = [&](const std::string &Text) {
    return Bare ? Text : "(" + Text + ")";
  };
  std::string Text;
  if (Member->is("size"))
    Text = Use.Size;
  else if (Member->is("empty"))
    Text = Grouped(Use.Size + " == 0");
  else if (Member->isAnyOf({"data", "begin", "cbegin"}))
    Text = Use.Pointer;
  else if (Member->isAnyOf({"end", "cend"}))
    Text = Grouped(Use.Pointer + " + " + Use.Size);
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
  Seen.MayWrite |= Member->isAnyOf({"data", "begin", "end"});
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

bool DeviceUses::rewriteRangeFor(const Vector &Use, Usage &Seen) {
  const RawToken *Close = Use.Tokens.Last + 1;
  if (!Use.Tokens.First[-1].is(":") || !Close->is(")") || !Close->Partner ||
      !Close->Partner[-1].is("for"))
    return false;
  const RawToken *Body = Close + 1;
  if (Body->isAnyOf({"for", "while", "do", "switch"}))
    return false;
  const RawToken *End = Body;
  while (!Body->is("{") && !End->is(";") && !End->isPadding() && !End->is("{"))
    End = std::max(End + 1, End->Partner);
  if (!Body->is("{") && (!End->is(";") || End[1].is("else")))
    return false;

  const TokenSpan Variable{Close->Partner + 1, Use.Tokens.First - 2};
  const std::string Index =
      Edits.freshName(Variable.Last->Text, "index", Current, Close->Loc);
  const std::string Outer =
      Lexer::getIndentationForLine(Close->Loc, Edits.TU.Sources).str();
  const std::string Inner = Outer + Edits.indentStep(Current->getBody());
  replace({Variable.First, Use.Tokens.Last},
          formatv("size_t {0} = 0; {0} < {1}; ++{0}", Index, Use.Size).str());
  const std::string Binding = formatv("\n{0}{1} = {2}[{3}];", Inner,
                                      Variable.text(), Use.Pointer, Index);
  const RawToken *Head = Body->is("{") ? Body : Close;
  const SourceManager &Sources = Edits.TU.Sources;
  const bool SharesLine = Sources.getSpellingLineNumber(Head->Loc) ==
                          Sources.getSpellingLineNumber(Head[1].Loc);
  Edits.insertAfter(Head->Loc, (Head == Close ? " {" : "") + Binding +
                                   (SharesLine ? "\n" + Inner.substr(1) : ""));
  if (Head == Close)
    Edits.insertAfter(End->Loc, "\n" + Outer + "}");
  Seen.NeedsSize = true;
  Seen.MayWrite |=
      Variable.text().contains('&') && !Variable.First->is("const");
  return true;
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

  const std::string Size =
      Edits.freshName(Name->Text, "size", Current, Name->Loc);
  Usage Alias;
  for (const RawToken &Token : TokenSpan{End, Block->Partner})
    if (Token.is(Name->Text) && !Token.isQualified())
      rewriteVector({{&Token, &Token}, Name->Text.str(), Size}, Alias);
  if (Alias.MayWrite && !Name[-1].is("&"))
    return false;
  replace({statementAround(Name).First, Name}, ("auto *" + Name->Text).str());
  replace(Use.Tokens, Use.Pointer);
  if (Alias.NeedsSize)
    Edits.insertAfter(End->Loc, formatv("\n{0}const size_t {1} = {2};",
                                        Lexer::getIndentationForLine(
                                            Name->Loc, Edits.TU.Sources),
                                        Size, Use.Size));
  Seen.NeedsSize |= Alias.NeedsSize;
  Seen.MayWrite |= Alias.MayWrite;
  Seen.Writes |= Alias.Writes;
  return true;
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
  SmallVector<std::string> Declarations;
  for (auto [Target, Seen] : llvm::zip(Inner.Parts, Inner.Usages)) {
    Seen.IsUsed |= Target.Members.empty();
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

void DeviceUses::finish() {
  for (const auto &[Parameter, Changed] : *Helpers) {
    const auto *Callee = cast<FunctionDecl>(Parameter->getDeclContext());
    for (const RawToken *Token : allMentions(Edits.TU, Callee))
      if (!Changed.Callers.contains(Token) &&
          llvm::none_of(Callee->redecls(), [&](const FunctionDecl *Each) {
            return Each->getLocation() == Token->Loc;
          }))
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
