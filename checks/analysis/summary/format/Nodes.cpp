#include "checks/analysis/summary/format/Nodes.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/xxhash.h"

namespace clang::cudatidy::summary {

using enum Node::Form;

static constexpr uint8_t PointerBit = 0x80;

/// The first stands for any other type, and the second for any other scalar.
static SmallVector<QualType, 16> namedTypes(const ASTContext &AST) {
  return {AST.VoidTy,
          AST.NullPtrTy,
          AST.BoolTy,
          AST.CharTy,
          AST.UnsignedCharTy,
          AST.ShortTy,
          AST.UnsignedShortTy,
          AST.IntTy,
          AST.UnsignedIntTy,
          AST.LongTy,
          AST.UnsignedLongTy,
          AST.LongLongTy,
          AST.UnsignedLongLongTy,
          AST.FloatTy,
          AST.DoubleTy};
}

static uint8_t codeOf(QualType Type, const ASTContext &AST) {
  if (Type.isNull())
    return 0;
  const bool Points = Type->isPointerOrReferenceType() || Type->isArrayType();
  const QualType Inner = !Points                   ? Type
                         : Type->isReferenceType() ? Type->getPointeeType()
                                                   : pointeeOf(Type);
  for (const auto &[Index, Each] : llvm::enumerate(namedTypes(AST)))
    if (ASTContext::hasSameUnqualifiedType(Each, Inner))
      return Index | (Points ? PointerBit : 0);
  return Points ? PointerBit : isScalar(Type);
}

static QualType typeOf(uint8_t Code, const ASTContext &AST) {
  const QualType Inner = namedTypes(AST)[Code & ~PointerBit];
  return Code & PointerBit ? AST.getPointerType(Inner) : Inner;
}

Ref NodeWriter::finish(const void *Written, SourceRange Range, Node Made) {
  Nodes.push_back(std::move(Made));
  if (const Elsewhere::StandIn *Borrowed = Others.standIn(Written)) {
    Spots.push_back(Borrowed->At);
    Spots.back().Where = {};
    return Known[Written] = Nodes.size();
  }
  Spots.emplace_back();
  if (const TokenSpan Span = TU.isUsers(TU.Sources.getFileLoc(Range.getBegin()))
                                 ? TU.Raw.in(Range)
                                 : TokenSpan()) {
    Spots.back().Where = TU.locate(CharSourceRange::getCharRange(Span.range()));
    if (TU.Sources.isWrittenInMainFile(Span.First->Loc))
      Spots.back().Where.Path.clear();
  }
  return Known[Written] = Nodes.size();
}

Exported NodeWriter::seal(std::string Key, std::string Body) const {
  Exported Made{std::move(Key), std::move(Body), pack(Spots)};
  std::string Meaning = Made.Body;
  for (const Spot &Each : Spots) {
    Meaning += pack(Each.Unit, Each.Key, Each.Index);
    if (!Each.Unit.empty() && !llvm::is_contained(Made.Lenders, Each.Unit))
      Made.Lenders.push_back(Each.Unit);
  }
  Made.Digest = llvm::xxh3_64bits(Meaning);
  return Made;
}

Ref NodeWriter::add(const Stmt *Written) {
  if (const Ref Same = Known.lookup(Written); Same || !Written)
    return Same;
  Node Made;
  const auto *Value = dyn_cast<Expr>(Written);
  const Expr *Inner = Value ? withoutCasts(Value) : nullptr;
  if (Value)
    Made.Type = codeOf(
        (Inner->getType()->isPointerType() || Inner->getType()->isArrayType()
             ? Inner
             : Value)
            ->getType(),
        TU.AST);
  const std::optional<cudatidy::Call> Site = callOf(Written);
  if (const std::optional<Launch> Start = launchOf(Written, TU);
      Start || (Site && !Site->Object && !nameOf(Site->Callee).empty())) {
    const cudatidy::Call &Read = Start ? *Start : *Site;
    Made.Is = Call;
    Made.Parts.push_back(add(Read.Callee));
    for (const Expr *Argument : Read.Arguments)
      Made.Parts.push_back(add(Argument));
  } else if (const auto Number = Value && Value->getType()->isEnumeralType()
                                     ? constantOf(Value, TU)
                                 : isa<IntegerLiteral>(Written)
                                     ? constantOf(Value, TU)
                                     : std::nullopt) {
    Made.Is = Constant;
    Made.Constant = *Number;
  }
  // What happens to a block as a whole happens at its end.
  return finish(Written,
                isa<CompoundStmt>(Written) ? Written->getEndLoc()
                : Value && !Site           ? asWritten(Value)->getSourceRange()
                                           : Written->getSourceRange(),
                std::move(Made));
}

Ref NodeWriter::add(const ValueDecl *Declared) {
  if (const Ref Same = Known.lookup(Declared); Same || !Declared)
    return Same;
  Node Made{Variable, codeOf(Declared->getType(), TU.AST)};
  Made.Name = Declared->getNameAsString();
  const auto *Callee = dyn_cast<FunctionDecl>(Declared);
  const auto *Global = dyn_cast<VarDecl>(Declared);
  const Elsewhere::StandIn *Borrowed = Others.standIn(Declared);
  if (isKernel(Callee)) {
    Made.Is = Kernel;
    for (const ParmVarDecl *Parameter : Callee->parameters())
      Made.Parts.push_back(add(Parameter));
    if (const Answer *Defined = Borrowed ? nullptr : Others.askAbout(Callee))
      Made.Definer = Defined->Unit;
    else if (Borrowed)
      Made.Definer = Borrowed->Definer;
  } else if (Callee) {
    Made.Is = TU.isUsers(Callee->getFirstDecl()->getLocation())
                  ? Function
                  : LibraryFunction;
  }
  if (Made.Is == Kernel || isa<FieldDecl>(Declared) ||
      (Global && Global->hasGlobalStorage()))
    Made.Key = Others.keyOf(Declared);
  return finish(Declared, Declared->getLocation(), std::move(Made));
}

namespace {
/// Each place has one stand-in, whichever summary leads to it.
struct SharedStandIns {
  explicit SharedStandIns(Unit &) {}

  llvm::StringMap<void *> ByIdentity;
};
} // namespace

NodeReader::NodeReader(Unit &TU, const Answer &Given, std::vector<Node> Nodes)
    : TU(TU), Others(TU.get<Elsewhere>()), Given(Given),
      Nodes(std::move(Nodes)), Built(this->Nodes.size()) {}

Expr *NodeReader::expression(Ref Which) {
  return static_cast<Expr *>(make(Which));
}

ValueDecl *NodeReader::declaration(Ref Which) {
  return static_cast<ValueDecl *>(make(Which));
}

void *NodeReader::make(Ref Which) {
  if (Which == 0 || Built[Which - 1])
    return Which == 0 ? nullptr : Built[Which - 1];
  const Node &From = Nodes[Which - 1];
  const Spot &At = Given.Spots[Which - 1];
  if (From.Is == Variable && !From.Key.empty())
    for (const ValueDecl *Own : TU.Code.declared<ValueDecl>(From.Name))
      if (isa<VarDecl, FieldDecl>(Own) && !Own->isTemplated() &&
          Others.keyOf(Own) == From.Key)
        return Built[Which - 1] = const_cast<ValueDecl *>(
                   cast<ValueDecl>(Own->getCanonicalDecl()));

  // The instances of a template are at one place, and differ in their callees.
  std::string Identity =
      !From.Key.empty()
          ? From.Key
          : pack(At.Where.Path, At.Where.Offset, At.Where.Length, From.Is,
                 From.Type, From.Constant, From.Name,
                 From.Is == Call ? Nodes[From.Parts[0] - 1].Key : "");
  void *&Shared = TU.get<SharedStandIns>().ByIdentity[Identity];
  if (!Shared) {
    const SourceRange Range = Others.rangeOf(At.Where);
    if (From.Is < Variable)
      Shared = makeExpression(From, Range);
    else
      Shared = makeDeclaration(From, Range.getBegin());
    Others.add(Shared, {At, From.Definer.empty() ? Given.Unit : From.Definer});
  }
  return Built[Which - 1] = Shared;
}

Expr *NodeReader::makeExpression(const Node &From, SourceRange Range) {
  ASTContext &AST = TU.AST;
  if (From.Is == Constant)
    return IntegerLiteral::Create(AST, llvm::APInt(64, From.Constant),
                                  AST.LongLongTy, Range.getBegin());
  SmallVector<Expr *> Parts;
  if (From.Is == Call) {
    ValueDecl *Callee = declaration(From.Parts[0]);
    Parts.push_back(new (AST) DeclRefExpr(AST, Callee, false, Callee->getType(),
                                          VK_LValue, Range.getBegin()));
    for (const Ref Argument : llvm::drop_begin(From.Parts))
      Parts.push_back(expression(Argument));
  }
  return RecoveryExpr::Create(AST, typeOf(From.Type, AST), Range.getBegin(),
                              Range.getEnd(), Parts);
}

ValueDecl *NodeReader::makeDeclaration(const Node &From, SourceLocation Loc) {
  ASTContext &AST = TU.AST;
  // None of them is added to its context, so no lookup finds it.
  DeclContext *Scope = AST.getTranslationUnitDecl();
  const IdentifierInfo *Name = &AST.Idents.get(From.Name);
  if (From.Is == Variable) {
    VarDecl *Made = VarDecl::Create(AST, Scope, Loc, Loc, Name,
                                    typeOf(From.Type, AST), nullptr, SC_Extern);
    Others.setKey(Made, From.Key);
    return Made;
  }
  SmallVector<QualType> Types;
  for (const Ref Parameter : From.Parts)
    Types.push_back(typeOf(Nodes[Parameter - 1].Type, AST));
  FunctionDecl *Made = FunctionDecl::Create(
      AST, Scope, Loc, From.Is == LibraryFunction ? SourceLocation() : Loc,
      Name,
      AST.getFunctionType(AST.VoidTy,
                          SmallVector<QualType>(Types.size(), AST.IntTy), {}),
      nullptr, SC_Extern);
  SmallVector<ParmVarDecl *> Parameters;
  for (const auto &[Parameter, Type] : llvm::zip(From.Parts, Types)) {
    const SourceLocation At =
        Others.rangeOf(Given.Spots[Parameter - 1].Where).getBegin();
    Parameters.push_back(ParmVarDecl::Create(
        AST, Made, At, At, &AST.Idents.get(Nodes[Parameter - 1].Name), Type,
        nullptr, SC_None, nullptr));
    Others.add(Parameters.back(), {Given.Spots[Parameter - 1]});
  }
  Made->setParams(Parameters);
  if (From.Is == Kernel)
    Made->addAttr(CUDAGlobalAttr::Create(AST));
  Others.setKey(Made, From.Key);
  return Made;
}

} // namespace clang::cudatidy::summary
