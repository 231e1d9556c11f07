// Tells the harness how to launch a kernel so that it shows a fault. The reader
// is witness/replay.py, which describes the fields.

#include "checks/analysis/kernel/Kernels.h"
#include "checks/analysis/kernel/replay/Staging.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/core/Utf8.h"
#include "clang/AST/QualTypeNames.h"
#include "llvm/Support/JSON.h"

namespace clang::cudatidy {

namespace json = llvm::json;

/// Empty for a fault that no run can be made to show.
static StringRef symptomOf(FaultKind Is) {
  using enum FaultKind;
  if (Is <= Unguarded)
    return "overrun";
  if (Is == GridRoundsDown || Is == GridTooSmall)
    return "uncovered";
  if (Is >= MissingBarrier && Is <= NeighbourInPlace)
    return "race";
  if (Is == DivergentWarpCall || Is == LaneOutsideMask)
    return "mask";
  return Is == UnsetShared ? "unset" : Is == DivergentBarrier ? "barrier" : "";
}

/// The builtin type that has the bits of a scalar.
static std::string builtinFor(QualType Type, const ASTContext &AST) {
  if (Type->isPointerOrReferenceType() || isHandle(Type))
    return "void *";
  if (const EnumDecl *Enumeration = Type->getAsEnumDecl())
    Type = Enumeration->getIntegerType();
  const auto *Builtin = Type.isNull() ? nullptr : Type->getAs<BuiltinType>();
  return Builtin && Type->isArithmeticType()
             ? Builtin->getName(AST.getPrintingPolicy()).str()
             : "int";
}

/// What to fill the memory behind a pointer with.
static std::string fillingFor(QualType Pointer, const ASTContext &AST) {
  const QualType Element = Pointer->isReferenceType()
                               ? Pointer.getNonReferenceType()
                               : pointeeOf(Pointer);
  std::set<std::string> Types;
  if (!Element.isNull())
    for (const Leaf &Each : leavesOf(AST.getBaseElementType(Element), AST).All)
      Types.insert(builtinFor(Each.Type, AST));
  return Types.size() == 1 ? *Types.begin() : "int";
}

/// An expression for the kernel, at global scope.
static std::string expressionFor(const FunctionDecl *Kernel,
                                 const ASTContext &AST) {
  PrintingPolicy Policy = AST.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Name = "::";
  llvm::raw_string_ostream Out(Name);
  Kernel->getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  const auto Namesakes = Kernel->getDeclContext()->getRedeclContext()->lookup(
      Kernel->getDeclName());
  if (Namesakes.empty() || Namesakes.isSingleResult())
    return Name;
  SmallVector<std::string> Types;
  for (const ParmVarDecl *Each : Kernel->parameters())
    Types.push_back(TypeName::getFullyQualifiedName(
        Each->getType().getCanonicalType(), AST, Policy));
  return formatv("static_cast<void (*)({0})>({1})", llvm::join(Types, ", "),
                 Name);
}

static json::Object describePart(const kernel::Model &Kernel,
                                 const kernel::Staging &Launch,
                                 const ParmVarDecl *Parameter,
                                 const Leaf &Part) {
  const ASTContext &AST = Parameter->getASTContext();
  const kernel::Slot Given{Parameter->getFunctionScopeIndex(), Part.Offset};
  json::Object Made{{"name", asUtf8(nameOf(Parameter).str() + Part.Path)},
                    {"offset", Part.Offset},
                    {"type", builtinFor(Part.Type, AST)},
                    {"value", 1}};
  for (const kernel::Input &Each : Kernel.Inputs)
    if (Each.Given == Given)
      Made["value"] = Launch.Values.lookup(Each.Is);
  constexpr std::array Sources{"known", "implied", "ample"};
  for (const auto &[Each, Room] : llvm::zip(Kernel.Buffers, Launch.Rooms))
    if (Each.Pointer == Given && Made["value"] != 0)
      Made["buffer"] =
          json::Object{{"filling", fillingFor(Part.Type, AST)},
                       {"before", Room.Before},
                       {"after", Room.After},
                       {"source", Sources[llvm::to_underlying(Room.From)]}};
  return Made;
}

static json::Array describeParameters(const kernel::Lowered &Code,
                                      const kernel::Staging &Launch) {
  const ASTContext &AST = Code.Function->getASTContext();
  json::Array All;
  for (const ParmVarDecl *Each : Code.Function->parameters()) {
    const QualType Type = Each->getType();
    json::Array Parts;
    for (const Leaf &Part : leavesOf(Type, AST).All)
      Parts.push_back(describePart(Code.Kernel, Launch, Each, Part));
    All.push_back(json::Object{
        {"name", asUtf8(nameOf(Each))},
        {"size", Type->isRecordType() ? sizeOf(Type, AST) : std::nullopt},
        {"parts", std::move(Parts)}});
  }
  return All;
}

/// The integers in constant memory that the host has to set.
static json::Object describeConstants(const kernel::Model &Kernel,
                                      const kernel::Staging &Launch) {
  json::Object All;
  for (const kernel::Input &Each : Kernel.Inputs)
    if (!Each.Given && Each.IsInteger && Each.IsSize)
      All[asUtf8(Each.Name)] = Launch.Values.lookup(Each.Is);
  return All;
}

static json::Object describeAccess(const Stmt *Node, Unit &TU) {
  // A compiler may put an access on any line of its statement.
  const Stmt *Whole = Node;
  while (isa_and_nonnull<Expr, DeclStmt>(TU.Code.parent(Whole)))
    Whole = TU.Code.parent(Whole);
  const CharSourceRange Lines =
      TU.Sources.getExpansionRange(Whole->getSourceRange());
  const Location First = TU.locate(Lines.getBegin());
  // The text of a macro's argument may be used in other ways too.
  const Location Text = Node->getBeginLoc().isFileID()
                            ? TU.locate(TU.written(Node->getSourceRange()))
                            : Location();
  return json::Object{{"path", asUtf8(First.Path)},
                      {"first_line", First.Line},
                      {"last_line", TU.locate(Lines.getEnd()).Line},
                      {"offset", Text.Offset},
                      {"length", Text.Length}};
}

/// The least grid that has a thread for all the work.
static kernel::Triple coveringGrid(const KernelFault &Seen,
                                   kernel::Triple Grid) {
  const int64_t Span = std::max<int64_t>(Seen.Element / Grid[Seen.Axis], 1);
  Grid[Seen.Axis] += llvm::divideCeilSigned(Seen.Count - Seen.Element, Span);
  return Grid;
}

std::string KernelFault::replay(Unit &TU) const {
  const kernel::Model &Kernel = Code->Kernel;
  const std::optional<kernel::Staging> Launch =
      symptomOf(Is).empty()
          ? std::nullopt
          : kernel::stage(Kernel, *this,
                          TU.get<Kernels>().entryOf(Code->Function)->Bindings);
  if (!Launch)
    return {};
  json::Array Accesses;
  for (const kernel::Place Each : Launch->Accesses)
    Accesses.push_back(
        describeAccess(!Buffer && through() ? through() : statement(Each), TU));
  const SourceLocation InUnit =
      Code->Function->isDefined()
          ? TU.Sources.getLocForStartOfFile(TU.Sources.getMainFileID())
          : TU.Sources.getExpansionLoc(statement(1)->getBeginLoc());
  const kernel::Buffer *Memory =
      Launch->Buffer ? &Kernel.Buffers[*Launch->Buffer] : nullptr;
  json::Object Made{{"symptom", symptomOf(Is)},
                    {"unit", asUtf8(TU.locate(InUnit).Path)},
                    {"kernel", asUtf8(expressionFor(Code->Function, TU.AST))},
                    {"grid", json::Array(Launch->Grid)},
                    {"block", json::Array(Launch->Block)},
                    {"shared_bytes", Launch->SharedBytes},
                    {"parameters", describeParameters(*Code, *Launch)},
                    {"constants", describeConstants(Kernel, *Launch)},
                    {"accesses", std::move(Accesses)},
                    {"buffer", Memory ? asUtf8(Memory->Name) : ""},
                    {"is_latent", IsLatent},
                    {"is_shared", Memory && Memory->isShared()}};
  if (symptomOf(Is) == "uncovered")
    Made["covering_grid"] = json::Array(coveringGrid(*this, Launch->Grid));
  return formatv("{0}", json::Value(std::move(Made)));
}

} // namespace clang::cudatidy
