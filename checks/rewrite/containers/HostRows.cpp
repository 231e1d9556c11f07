#include "checks/core/Mentions.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"
#include "checks/rewrite/Editor.h"
#include "checks/rewrite/containers/ContainerFixes.h"

namespace clang::cudatidy {

namespace {
class Nest {
public:
  Nest(Unit &TU, QualType Type, ArrayRef<UserCode::WrittenType> Spellings)
      : TU(TU), Type(Type), Spellings(Spellings), Outer(*containerOf(Type)),
        Edits(TU, "keep the rows in a host container") {}

  Claim fix() {
    // Only a host_vector can be assigned from another host_vector.
    const bool NeedsThrust =
        llvm::any_of(TU.Code.declared<VarDecl>(), [](const VarDecl *Each) {
          const auto Kind = containerOf(Each->getType());
          return Kind && Kind->IsThrust && !Kind->reachableFromDevice() &&
                 containerOf(Kind->Element);
        });
    const bool ReadsRows = readsRowsOnHost();
    for (const auto &[Loc, Owner] : Spellings)
      rewriteSpelling(Loc, NeedsThrust, ReadsRows);
    for (const VarDecl *Variable : TU.Code.declared<VarDecl>()) {
      rewriteProxyVariable(Variable);
      if (!NeedsThrust)
        rewriteConversion(Variable);
    }
    for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>())
      if (Function->isExternallyVisible() && !Function->isTemplated() &&
          !isa<CXXMethodDecl>(Function) &&
          (involves(Function->getReturnType()) ||
           llvm::any_of(Function->parameters(), [&](const ParmVarDecl *Each) {
             return involves(Each->getType());
           })))
        Edits.Share.Visible = std::max(Edits.Share.Visible, Reach::Linkage);
    rewriteCalls();
    declineUnseenSpellings();
    const auto Inner = containerOf(Outer.Element);
    if (!Inner || !Inner->reachableFromDevice())
      Edits.guess();
    if (Inner && !Inner->IsVector)
      Edits.decline(Spellings.front().Loc.getBeginLoc(),
                    "a " + Inner->Name + " has no form that the GPU can hold");
    Edits.Share.Key = "nested " + TU.spell(Type);
    return Edits.finish();
  }

private:
  bool involves(QualType Other) const { return leadsInto(Other, Type); }

  /// Whether a variable of the row's own type is made from a row, which then
  /// has to keep that type.
  bool readsRowsOnHost() const {
    llvm::StringSet<> Nested;
    for (const ValueDecl *Each : TU.Code.declared<ValueDecl>())
      if (involves(Each->getType()))
        Nested.insert(nameOf(Each));
    return llvm::any_of(TU.Code.declared<VarDecl>(), [&](const VarDecl *Each) {
      return !isa<ParmVarDecl>(Each) &&
             ASTContext::hasSameUnqualifiedType(
                 Each->getType().getNonReferenceType(), Outer.Element) &&
             llvm::any_of(statementAround(TU.Raw.at(Each->getLocation())),
                          [&](const RawToken &Token) {
                            return Nested.contains(Token.Text);
                          });
    });
  }

  void rewriteSpelling(TemplateSpecializationTypeLoc Loc, bool NeedsThrust,
                       bool ReadsRows) {
    const SourceLocation Begin = Loc.getBeginLoc();
    if (Loc.getNumArgs() != 1)
      Edits.decline(Begin, "the allocator would have to change too");
    // `device_vector<T>` in a template may be right for its other instances.
    const TypeSourceInfo *Argument =
        Loc.getNumArgs() ? Loc.getArgLoc(0).getTypeSourceInfo() : nullptr;
    if (!Argument || isa<SubstTemplateTypeParmType>(Argument->getType()) ||
        (Loc.getTypePtr()->isTypeAlias() &&
         !ASTContext::hasSameType(Argument->getType(), Outer.Element)))
      Edits.decline(Begin, "a template decides the element type");
    if (!TU.Sources.isInMainFile(Begin))
      Edits.Share.Visible = Reach::Header;
    Edits
        .replace({Loc.getQualifierLoc() ? Loc.getQualifierLoc().getBeginLoc()
                                        : Loc.getTemplateNameLoc(),
                  Loc.getTemplateNameLoc()},
                 NeedsThrust ? "thrust::host_vector" : "std::vector")
        .include(Begin, NeedsThrust ? "thrust/host_vector.h" : "vector");
    const auto Inner = containerOf(Outer.Element);
    if (Inner && Inner->IsVector && !Inner->reachableFromDevice() && Argument &&
        !ReadsRows)
      Edits.replace(Loc.getArgLoc(0).getSourceRange(),
                    "thrust::device_vector<" +
                        Edits.type(Inner->Element, Begin) + ">");
  }

  /// `auto row = rows[i]` was a proxy, and must not become a copy.
  void rewriteProxyVariable(const VarDecl *Variable) {
    const QualType Own = Variable->getType();
    const bool IsProxy = thrustInstance(Own, "device_reference") != nullptr;
    if (!involves(Own) || (!IsProxy && !thrustInstance(Own, "device_ptr")))
      return;
    const RawToken *Name = TU.Raw.at(Variable->getLocation());
    if (!Own->getContainedAutoType())
      Edits.decline(Name->Loc, quote(Variable) + " spells out a device type");
    else if (IsProxy && !Own->isReferenceType())
      Edits.insertBefore(Variable->getLocation(), "&");
  }

  /// Unlike Thrust's vectors, a std::vector is not made from one whose rows
  /// have another type.
  void rewriteConversion(const VarDecl *Variable) {
    if (!Variable->hasInit() ||
        !ASTContext::hasSameUnqualifiedType(Variable->getType(), Type))
      return;
    const Expr *Value = asWritten(Variable->getInit());
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Value);
        Made && Made->getNumArgs() == 1)
      Value = asWritten(Made->getArg(0));
    const auto Given = containerOf(Value->getType());
    const auto Row = Given ? containerOf(Given->Element) : std::nullopt;
    if (!Row || Row->onDevice() || involves(Value->getType()) ||
        !variableOf(Value))
      return;
    Edits.replace({Variable->getLocation(), Variable->getEndLoc()},
                  formatv("{0}({1}.begin(), {1}.end())", nameOf(Variable),
                          Edits.operand(Value)));
  }

  void rewriteCalls() {
    for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All)
      for (const auto &[Index, Argument] : llvm::enumerate(Site.Arguments))
        if (Site.isIterator(Index) && !Site.IsStd &&
            involves(Argument->getType()))
          Edits.decline(Argument->getBeginLoc(),
                        Site.name() +
                            " works on whole rows on the device here");
    for (const Call &Site : TU.get<Calls>().All) {
      const StringRef Name = nameOf(Site.Callee);
      const Expr *Object =
          Name == "raw_pointer_cast" ? Site.argument(0) : Site.Object;
      if (!Object || !involves(asWritten(Object)->getType()) ||
          (Name != "get" && Name != "raw_pointer_cast"))
        continue;
      // A kernel that takes rows is rewritten next. One that takes structs may
      // never touch their containers, and would just get a host address.
      if (!containerOf(Outer.Element))
        Edits.decline(Site.Node->getBeginLoc(),
                      "this needs the elements on the device");
      else if (const auto *Member = dyn_cast<MemberExpr>(Site.Name))
        Edits.replace({Member->getOperatorLoc(), Site.Node->getEndLoc()}, "");
    }
  }

  void declineUnseenSpellings() {
    llvm::DenseSet<SourceLocation> Parsed;
    for (const UserCode::WrittenType &Each : TU.Code.writtenTypes())
      Parsed.insert(TU.Sources.getSpellingLoc(Each.Loc.getTemplateNameLoc()));
    llvm::DenseSet<std::pair<FileID, StringRef>> Searched;
    for (const auto &[Loc, Owner] : Spellings) {
      const TokenSpan Written =
          TU.Raw.in({Loc.getTemplateNameLoc(), Loc.getRAngleLoc()});
      const FileID File =
          Written ? TU.Sources.getFileID(Written.First->Loc) : FileID();
      if (!Written || !Searched.insert({File, Written.text()}).second)
        continue;
      for (const RawToken *Token :
           spelled(TU, Written.First->Text, TU.Raw.inFile(File)))
        if (!Parsed.contains(Token->Loc) &&
            std::equal(
                Written.begin(), Written.end() - 1, Token,
                [](auto &Left, auto &Right) { return Left.is(Right.Text); }) &&
            Token[Written.Last - Written.First].Text.starts_with(">"))
          Edits.decline(Token->Loc,
                        "the type is also named in code that is not compiled");
    }
  }

  Unit &TU;
  QualType Type;
  ArrayRef<UserCode::WrittenType> Spellings;
  Container Outer;
  Editor Edits;
};

} // namespace

Claim keepRowsOnHost(Unit &TU, QualType Nested,
                     ArrayRef<UserCode::WrittenType> Spellings) {
  return Nest(TU, Nested, Spellings).fix();
}

} // namespace clang::cudatidy
