#include "checks/core/Mentions.h"
#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/uses/DeviceCode.h"
#include "checks/rewrite/containers/ContainerFixes.h"
#include "checks/rewrite/containers/DeviceUses.h"
#include "clang/Lex/Lexer.h"

namespace clang::cudatidy {

using enum Part::Need;

namespace {

class MemberFix {
public:
  MemberFix(Unit &TU, const FieldDecl *Instance);
  ContainerFix build();

private:
  bool isOurs(QualType Type) const;
  bool isOneVector() const {
    return Target.Members.empty() && (Target.Form == Part::Shape::Vector ||
                                      Target.Form == Part::Shape::Pointer);
  }
  void rewriteDeclaration();
  void rewriteConstructor(const CXXConstructorDecl *Constructor);
  void rewriteCreation(const Expr *Creation);
  void rewriteElementList(const Expr *Elements, const Expr *Creation);
  Source sourceFor(const Expr *Value, const Expr *Creation);
  void rewriteAssignments(const VarDecl *Holder, const Expr *Creation);
  void declineHostUses();

  Unit &TU;
  Editor Edits;
  /// The member and its class as written, not an instance of them.
  const FieldDecl *Member;
  const CXXRecordDecl *Class;
  Part Target;
  /// For each constructor, the parameter that the member is taken from.
  llvm::DenseMap<SourceLocation, unsigned> Sources;
  llvm::SmallPtrSet<const RawToken *, 8> Rewritten;
};

} // namespace

MemberFix::MemberFix(Unit &TU, const FieldDecl *Instance)
    : TU(TU), Edits(TU, "keep a pointer to the elements"), Member(Instance) {
  for (const FieldDecl *Each : TU.Code.declared<FieldDecl>())
    if (Each->getLocation() == Instance->getLocation() && Each->isTemplated())
      Member = Each;
  Class = cast<CXXRecordDecl>(Member->getParent());
}

bool MemberFix::isOurs(QualType Type) const {
  const CXXRecordDecl *Record =
      Type.isNull() ? nullptr
                    : Type.getNonReferenceType()->getAsCXXRecordDecl();
  return Record && Record->getLocation() == Class->getLocation();
}

void MemberFix::rewriteDeclaration() {
  const RawToken *Name = TU.Raw.at(Member->getLocation());
  Rewritten.insert(Name);
  if (!Name[1].is(";") || Name[-1].is(",") || !isOneVector())
    Edits.decline(
        Member->getLocation(),
        "only a vector that is declared by itself can become a pointer");
  if (!isOneVector())
    return;
  Pieces Lines = declarationsOf(Edits, Target, Member->getLocation());

  Edits.replace(Member->getSourceRange(), {Lines[0], Lines[1]});
  Edits.insertAfter(Name[1].Loc,
                    ("\n" +
                     Lexer::getIndentationForLine(Name->Loc, TU.Sources) +
                     Lines[2].Text + ";")
                        .str(),
                    Target.when(Size));
}

void MemberFix::rewriteConstructor(const CXXConstructorDecl *Constructor) {
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    if (Init->getMember() != Member || !Init->isWritten())
      continue;
    const RawToken *Name = TU.Raw.at(Init->getMemberLocation());
    TokenSpan Value{Name + 2, Name[1].Partner - 1};
    if (Value.text().starts_with("std::move("))
      Value = {Value.First + 4, Value.Last - 1};
    const auto *const Parameter =
        llvm::find_if(Constructor->parameters(), [&](const ParmVarDecl *Each) {
          return nameOf(Each) == Value.text() && containerOf(Each->getType());
        });
    if (Parameter == Constructor->param_end())
      break;
    const unsigned Index = (*Parameter)->getFunctionScopeIndex();
    const std::string Vector =
        formatv("thrust::device_vector<{0}> &{1}",
                Edits.type(Target.Element, Name->Loc), Value.text());
    Rewritten.insert(Name);
    Edits.replace(
        {Name->Loc, Name[1].Partner->Loc},
        {{"", formatv("{0}(thrust::raw_pointer_cast({1}.data()))", Target.Name,
                      Value.text())},
         {Target.when(Size),
          formatv("{0}({1}.size())", Target.SizeName, Value.text())}});
    const QualType Given = (*Parameter)->getType();
    const bool Fits =
        Given->isLValueReferenceType() && containerOf(Given)->onDevice();
    for (const FunctionDecl *Each : Constructor->redecls()) {
      Sources[Each->getLocation()] = Index;
      Pieces Changes;
      if (!Fits)
        Changes.push_back({Target.when(Read), "const " + Vector});
      if (!Fits || Given.getNonReferenceType().isConstQualified())
        Changes.push_back({Target.when(Write), Vector});
      Edits.replace(Each->getParamDecl(Index)->getSourceRange(),
                    std::move(Changes));
    }
    Edits.include(Name->Loc, "thrust/device_vector.h");
    return;
  }
  Edits.decline(Constructor->getLocation(), "this constructor does not take " +
                                                quote(Member) +
                                                " from a parameter");
}

Source MemberFix::sourceFor(const Expr *Value, const Expr *Creation) {
  Source From = sourceOf(Edits, Value, Creation);
  const VarDecl *Holder = TU.Code.initialized(Creation);
  From.CanCopyBack = !Holder;
  const TokenSpan Body = bodyTokens(TU, TU.Code.function(Creation));
  if (Holder && Body &&
      mayResize({TU.Raw.at(Value->getBeginLoc()), Body.Last},
                nameOf(variableOf(Value))))
    Edits.decline(Value->getBeginLoc(),
                  "'" + From.Text +
                      "' is resized later, which would leave the "
                      "pointer dangling");
  return From;
}

/// Gives a braced list of elements a device vector to live in.
void MemberFix::rewriteElementList(const Expr *Elements, const Expr *Creation) {
  const SourceLocation Near = Creation->getBeginLoc();
  const FunctionDecl *Function = TU.Code.function(Creation);
  if (Function->isTemplateInstantiation())
    Edits.decline(Near, "a template decides the element type");
  const std::string Name =
      Edits.freshName(nameOf(Member), "device", Function, Near);
  Edits
      .addLineBefore(
          Creation,
          formatv("thrust::device_vector<{0}> {1} = std::vector<{0}>{2};",
                  Edits.type(containerOf(Elements->getType())->Element, Near),
                  Name, Edits.text(Elements)))
      .include(Near, "thrust/device_vector.h")
      .include(Near, "vector")
      .replace(Elements->getSourceRange(),
               {{"", "thrust::raw_pointer_cast(" + Name + ".data())"},
                {Target.when(Size), Name + ".size()"}});
}

void MemberFix::rewriteCreation(const Expr *Creation) {
  if (!TU.Code.function(Creation)) {
    Edits.decline(Creation->getBeginLoc(), "this object outlives any function");
  } else if (const auto *List = dyn_cast<InitListExpr>(Creation)) {
    // Only the semantic form has the members' types, and only the other a
    // parent.
    const InitListExpr *Meant =
        List->getSemanticForm() ? List->getSemanticForm() : List;
    const unsigned Index = Class->getNumBases() + Member->getFieldIndex();
    const Expr *Value =
        Index < Meant->getNumInits() ? Meant->getInit(Index) : nullptr;
    if (Value && !List->hasDesignatedInit() && containerOf(Value->getType()) &&
        TU.text(Value->getSourceRange()).starts_with("{"))
      return rewriteElementList(Value, List);
    const Expr *Vector = Value && Target.Form == Part::Shape::Pointer
                             ? addressedBy(Value)
                             : Value;
    if (!Vector || List->hasDesignatedInit() ||
        !containerOf(asWritten(Vector)->getType())) {
      Edits.decline(List->getBeginLoc(),
                    "this does not give " + quote(Member) + " a vector");
      return;
    }

    Edits.replace(Value->getSourceRange(),
                  valuesOf(Edits, Target, sourceFor(Vector, List)));
  } else if (const auto *Made = cast<CXXConstructExpr>(Creation);
             !Made->getConstructor()->isCopyOrMoveConstructor()) {
    const auto Index = Sources.find(Made->getConstructor()->getLocation());
    if (const VarDecl *Holder = TU.Code.initialized(Creation);
        Holder && Made->getConstructor()->isImplicit())
      return rewriteAssignments(Holder, Creation);
    if (Index == Sources.end()) {
      Edits.decline(Made->getBeginLoc(),
                    "this does not give " + quote(Member) + " a vector");
      return;
    }
    const Expr *Value = Made->getArg(Index->second);
    const Source From = sourceFor(Value, Creation);
    const std::optional<Container> Vector = containerOf(From.Type);
    if (!Vector || !Vector->IsVector ||
        Vector->Elements == Container::Memory::Managed)
      Edits.decline(Value->getBeginLoc(),
                    "this is not a host or device vector");
    else
      Edits.replace(Value->getSourceRange(),
                    Vector->onDevice() ? From.Text
                                       : stageOnDevice(Edits, Target, From));
  }
}

/// An object that starts empty gets its vector from `object.member = vector;`.
void MemberFix::rewriteAssignments(const VarDecl *Holder,
                                   const Expr *Creation) {
  const RawToken *Block = enclosingBracket(TU.Raw.at(Holder->getLocation()));
  bool IsAssigned = false;
  for (const Expr *Use : TU.Code.references(Holder)) {
    const auto *Access =
        dyn_cast_or_null<MemberExpr>(TU.Code.writtenParent(Use));
    const auto *Assignment = Access && Access->getMemberDecl()->getLocation() ==
                                           Member->getLocation()
                                 ? dyn_cast_or_null<CXXOperatorCallExpr>(
                                       TU.Code.writtenParent(Access))
                                 : nullptr;
    // In an inner block, a temporary vector would die before the object.
    if (!Assignment || Assignment->getOperator() != OO_Equal ||
        asWritten(Assignment->getArg(0)) != Access ||
        enclosingBracket(TU.Raw.at(Use->getBeginLoc())) != Block ||
        !TU.Raw.at(Use->getBeginLoc())[-1].isAnyOf({";", "}"}))
      continue;
    IsAssigned = true;
    Rewritten.insert(TU.Raw.at(Access->getMemberLoc()));
    const Expr *Value = Assignment->getArg(1);
    Source From = sourceFor(Value, Creation);
    From.Site = Assignment;
    Pieces Pointers = valuesOf(Edits, Target, From);
    llvm::erase_if(Pointers, [&](const Claim::Piece &Each) {
      return Each.When == Target.when(Size);
    });
    Edits.replace(Value->getSourceRange(), std::move(Pointers))
        .surround(Assignment, {},
                  {{Target.when(Size),
                    formatv("{0}.{1} = {2}.size();", nameOf(Holder),
                            Target.SizeName, From.Text)}},
                  Target.when(Size));
  }
  if (!IsAssigned)
    Edits.decline(Holder->getLocation(),
                  "this does not give " + quote(Member) + " a vector");
}

/// With a device pointer inside, the object is of use only to device code.
void MemberFix::declineHostUses() {
  llvm::SmallPtrSet<const Expr *, 8> HandedOver;
  for (const Handover &Each : TU.get<DeviceCode>().Functors)
    HandedOver.insert(withoutCasts(Each.Value));
  for (const Launch &Start : TU.get<Calls>().Launches)
    for (const Expr *Argument : Start.Arguments)
      HandedOver.insert(withoutCasts(Argument));

  // What a helper of the user's does with the object is looked at in its turn.
  for (const Call &Site : TU.get<Calls>().All)
    if (TU.isUsers(Site.Callee->getLocation()) && Site.Callee->hasBody())
      for (const Expr *Argument : Site.Arguments)
        HandedOver.insert(withoutCasts(Argument));

  for (const Expr *Node : TU.Code.all<Expr>()) {
    const auto *List = dyn_cast<InitListExpr>(Node);
    const Expr *Meant =
        List && List->getSemanticForm() ? List->getSemanticForm() : Node;
    if (!isa<DeclRefExpr, MemberExpr, CXXConstructExpr, InitListExpr>(Node) ||
        !isOurs(Meant->getType()) || asWritten(Node) != Node ||
        !runsOnlyOnHost(TU.Code.function(Node)))
      continue;
    const auto *Access =
        dyn_cast_or_null<MemberExpr>(TU.Code.writtenParent(Node));
    const bool IsCreation = isa<CXXConstructExpr, InitListExpr>(Node);
    if (IsCreation)
      rewriteCreation(Node);
    if (!HandedOver.contains(Meant) &&
        !(IsCreation && TU.Code.initialized(Node)) &&
        !(Access && isa<FieldDecl>(Access->getMemberDecl())))
      Edits.decline(Node->getBeginLoc(), "the host also uses the object here");
  }
}

ContainerFix MemberFix::build() {
  Edits.claim(Member);
  Edits.Share.Name = nameOf(Class).str();
  Edits.guess();
  Target = partsOf(Edits, Member->getType(), nameOf(Member), Class,
                   Member->getLocation(), true)
               .front();
  rewriteDeclaration();
  if (!isOneVector())
    return {Edits.finish()};
  Edits.decline(Member->getLocation(),
                quote(Member) + " points to several vectors",
                Target.when(Table));

  DeviceUses Uses(Edits, {Target});
  for (const Decl *Each : Class->decls()) {
    const FunctionDecl *Method = Each->getAsFunction();
    if (!Method || Method->isImplicit() || Method->isDeleted() ||
        Method->isDefaulted())
      continue;
    Method = patternOf(Method);
    if (!Method->hasBody()) {
      Edits.decline(Method->getLocation(), "this is defined in another file");
    } else if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method)) {
      rewriteConstructor(Constructor);
    } else if (!runsOnlyOnHost(Method)) {
      for (const RawToken &Token : bodyTokens(TU, Method))
        if (names(TU, Token, Member) &&
            (!Token.isQualified() || (&Token)[-2].is("this"))) {
          Rewritten.insert(&Token);
          Uses.rewrite({Token.isQualified() ? &Token - 2 : &Token, &Token},
                       Method, Token.isQualified() ? "this->" : "");
        }
    }
  }
  Uses.finish();
  declineHostUses();
  for (const RawToken *Token : allMentions(TU, Member))
    if (!Rewritten.contains(Token) && Token->isQualified())
      Edits.decline(Token->Loc,
                    quote(Member) + " is also used as a container here");
  for (const Expr *Use : TU.Code.references(Member))
    if (!Rewritten.contains(TU.Raw.at(Use->getExprLoc())))
      Edits.decline(Use->getExprLoc(),
                    quote(Member) + " is also used as a container here");
  for (const CXXRecordDecl *Other : TU.Code.declared<CXXRecordDecl>())
    if (Other->isThisDeclarationADefinition() &&
        llvm::any_of(Other->bases(), [&](const CXXBaseSpecifier &Base) {
          return isOurs(Base.getType());
        }))
      Edits.decline(Other->getLocation(),
                    "this class inherits " + quote(Member));
  return {Edits.finish(), Uses.writes()};
}

ContainerFix flattenMember(Unit &TU, const FieldDecl *Member) {
  return MemberFix(TU, Member).build();
}

} // namespace clang::cudatidy
