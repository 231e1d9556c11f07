#include "checks/cuda/types/DroppedCode.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/types/Handles.h"
#include "clang/AST/ASTLambda.h"

namespace clang::cudatidy {

static bool isEmptied(const FunctionDecl *Function) {
  return Function->isTemplateInstantiation() && Function->isInvalidDecl();
}

namespace {
class Reader {
public:
  Reader(Unit &TU, DroppedCode &Result) : TU(TU), Found(Result.Operands) {
    for (const VarDecl *Each : TU.Code.declared<VarDecl>())
      Variables[nameOf(Each)].push_back(Each);
    for (const VarDecl *Each : Result.Locals)
      Variables[nameOf(Each)].push_back(Each);
  }

  void read(const FunctionDecl *Next) {
    Function = Next;
    int OpenConditionals = 0;
    for (const RawToken &Token : bodyTokens(TU, Function)) {
      if (Token.InDirective && (&Token)[-1].is("#"))
        OpenConditionals +=
            Token.isAnyOf({"if", "ifdef", "ifndef"}) - Token.is("endif");
      if (!Token.isWord() || Token.InDirective || OpenConditionals > 0 ||
          (Token.isQualified() && !(&Token)[-2].is("this")) ||
          !(isEmptied(Function) || TU.Code.namedAt(Token.Loc).empty()))
        continue;
      follow({Token.isQualified() ? &Token - 2 : &Token, &Token},
             typeOfName(Token));
    }
  }

private:
  bool isInScope(const VarDecl *Variable, const RawToken &Use) const {
    const RawToken *Name = TU.Raw.at(Variable->getLocation());
    if (!Name || !TU.Sources.isWrittenInSameFile(Name->Loc, Use.Loc) ||
        Name >= &Use)
      return false;
    const RawToken *Open = enclosingBracket(Name);
    while (Open && !Open->is("{"))
      Open = enclosingBracket(Open);
    return !Open || &Use < Open->Partner;
  }

  bool isLocal(const VarDecl *Variable) const {
    const DeclContext *Scope = Variable->getDeclContext();
    return Function->Encloses(Scope) || (patternOf(Function)->Encloses(Scope) &&
                                         !isa<ParmVarDecl>(Variable));
  }

  QualType typeOfName(const RawToken &Token) const {
    const VarDecl *Local = nullptr;
    const VarDecl *Global = nullptr;
    if (const auto Named = Variables.find(Token.Text);
        Named != Variables.end() && !Token.isQualified())
      for (const VarDecl *Each : Named->second) {
        if (Each->isFileVarDecl())
          Global = Each;
        else if (isLocal(Each) &&
                 (Each->getDeclContext() == Function && isa<ParmVarDecl>(Each)
                      ? !Local
                      : isInScope(Each, Token)))
          Local = Each;
      }
    if (Local)
      return Local->getType();
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
      if (const QualType Member =
              typeOfMember(TU.AST.getCanonicalTagType(Method->getParent()),
                           &TU.AST.Idents.get(Token.Text), false);
          !Member.isNull())
        return Member;
    return Global ? Global->getType() : QualType();
  }

  static QualType typeOfMember(QualType Class, DeclarationName Name,
                               bool IsCalled) {
    QualType Type;
    for (const NamedDecl *Each : membersNamed(Class, Name)) {
      const auto *Method = dyn_cast<CXXMethodDecl>(Each);
      if (IsCalled && Method &&
          (Type.isNull() || Method->isConst() == Class.isConstQualified()))
        Type = Method->getReturnType();
      else if (!IsCalled && isa<FieldDecl>(Each))
        Type = cast<FieldDecl>(Each)->getType();
    }
    return Type;
  }

  QualType typeOfOperator(QualType Type, OverloadedOperatorKind Kind) const {
    if (Type->isPointerType())
      return Type->getPointeeType();
    if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
      return Array->getElementType();
    return typeOfMember(Type, TU.AST.DeclarationNames.getCXXOperatorName(Kind),
                        true);
  }

  void follow(TokenSpan Span, QualType Type) {
    while (!Type.isNull() && !Type->isDependentType()) {
      Type = Type.getNonReferenceType();
      Found.push_back({Span, Type, Function});
      const RawToken *Next = Span.Last + 1;
      if (Next->is("[") && Next->Partner) {
        Type = typeOfOperator(Type, OO_Subscript);
        Span.Last = Next->Partner;
      } else if (Next->isAnyOf({".", "->"}) && Next[1].isWord()) {
        const bool IsCalled = Next[2].is("(") && Next[2].Partner;
        Type =
            typeOfMember(Type->isPointerType() ? Type->getPointeeType() : Type,
                         &TU.AST.Idents.get(Next[1].Text), IsCalled);
        Span.Last = IsCalled ? Next[2].Partner : Next + 1;
      } else if (Span.First[-1].is("*") && Next->Partner == Span.First - 2 &&
                 !followsName(Next->Partner)) {
        Type = typeOfOperator(Type, OO_Star);
        Span = {Next->Partner, Next};
      } else {
        return;
      }
    }
  }

  Unit &TU;
  std::vector<TypedOperand> &Found;
  llvm::StringMap<SmallVector<const VarDecl *, 1>> Variables;
  const FunctionDecl *Function = nullptr;
};
} // namespace

DroppedCode::DroppedCode(Unit &TU) {
  if (!TU.AST.getDiagnostics().hasErrorOccurred())
    return;
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>())
    if (isEmptied(Function))
      for (const Decl *Each : Function->decls())
        if (const auto *Local = dyn_cast<VarDecl>(Each);
            Local && Local->isLocalVarDecl())
          Locals.push_back(Local);
  Reader Bodies(TU, *this);
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>())
    if (!Function->isTemplated() && !isLambdaCallOperator(Function) &&
        (Function->doesThisDeclarationHaveABody() || isEmptied(Function)))
      Bodies.read(Function);
}

} // namespace clang::cudatidy
