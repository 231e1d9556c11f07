#include "checks/cuda/calls/RuntimeApi.h"
#include "checks/core/linking/Elsewhere.h"
#include "checks/cuda/types/Types.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

namespace clang::cudatidy {

static constexpr llvm::StringLiteral WrapperPrefix = "wrapper:";

CUDA_TIDY_FIELDS(Matrix, Operand, Leading, Rows, Columns, Transposed, IsVector)
CUDA_TIDY_FIELDS(ApiFunction, Name, Does, Roles, Allocator, Releaser, OnDevice,
                 Unit, Matrices, Of)

static bool isNewMemory(const Expr *Pointer, const Unit &TU) {
  const Expr *Made = definingValue(Pointer, TU);
  const std::optional<Call> Site = callOf(Made);
  const ApiFunction *Row = Site ? libraryRowOf(Site->Callee) : nullptr;
  return isa<CXXNewExpr>(Made) || (Row && Row->Does == Effect::Allocate);
}

RuntimeApi::RuntimeApi(Unit &TU) : TU(TU) {
  addConfiguredRows("DeviceAllocators", Effect::Allocate, Family::Device);
  addConfiguredRows("ManagedAllocators", Effect::Allocate, Family::Managed);
  addConfiguredRows("PinnedAllocators", Effect::Allocate, Family::Pinned);

  const std::vector<Call> &All = TU.get<Calls>().All;
  for (const Call &Site : All)
    if (const ApiFunction *Row = find(Site.Callee))
      Sites.push_back({Site, Row});
    else if (const ApiFunction *Passed = wrapperElsewhere(Site.Callee))
      Sites.push_back({Site, Passed});
    else if (const ApiFunction *Other = libraryRowOf(Site.Callee);
             Other && Other->Of == Library::Driver)
      DriverSites.push_back({Site, Other});
  for (const Call &Site : All)
    if (const ApiFunction *Row = libraryRowOf(Site.Callee);
        Row && Row->Does == Effect::Register) {
      Registers = true;
      RegistersObjects |=
          !Site.argument(0) || !isNewMemory(Site.argument(0), TU);
    }
  // Sites grows as wrappers are found, so wrappers of wrappers follow.
  size_t Next = 0;
  while (Next < Sites.size())
    addWrapper(ApiCall(Sites[Next++]));
}

void RuntimeApi::addConfiguredRows(StringRef Setting, ApiFunction::Effect Does,
                                   Family Allocator) {
  SmallVector<StringRef> Names;
  llvm::SplitString(TU.setting(Setting), Names, ";, \n");
  for (StringRef Name : Names) {
    Name.consume_front("::");
    Configured.try_emplace(Name, ApiFunction{Name.str(), Does, {}, Allocator});
  }
}

const ApiFunction *RuntimeApi::find(const FunctionDecl *Function) const {
  const StringRef Name = nameOf(Function);
  if (Name.empty())
    return nullptr;
  if (!Configured.empty())
    for (const std::string &Key :
         {Name.str(), Function->getQualifiedNameAsString()})
      if (const auto Row = Configured.find(Key); Row != Configured.end())
        return &Row->second;
  const ApiFunction *Row = libraryRowOf(Function);
  return Row && (Row->isCuda() || Row->Of == Library::C) ? Row : nullptr;
}

void RuntimeApi::addWrapper(const ApiCall &Inner) {
  const FunctionDecl *Wrapper = TU.Code.function(Inner.Node);
  if (!Wrapper || !Inner.Api->isCuda() ||
      Wrappers.contains(Wrapper->getCanonicalDecl()))
    return;
  ApiFunction Row = *Inner.Api;
  Row.Roles.assign(Wrapper->getNumParams(), Role::Other);
  bool PassesMemory = false;
  for (const auto &[Use, Argument] :
       llvm::zip(Inner.Api->Roles, Inner.Arguments)) {
    const auto *Parameter =
        dyn_cast_or_null<ParmVarDecl>(variableOf(withoutCasts(Argument)));
    if (!Parameter || Parameter->getDeclContext() != Wrapper ||
        !Parameter->getType()->isScalarType())
      continue;
    Row.Roles[Parameter->getFunctionScopeIndex()] = Use;
    PassesMemory |= llvm::is_contained(
        {Role::Result, Role::Destination, Role::Source}, Use);
  }
  if (!PassesMemory)
    return;
  const ApiFunction &Stored = Wrappers[Wrapper->getCanonicalDecl()] = Row;
  Wrapped.emplace_back(Wrapper, Inner);
  for (const Expr *Use : TU.Code.references(Wrapper))
    if (const std::optional<Call> Site = callOf(TU.Code.writtenParent(Use));
        Site && Site->Name == Use)
      Sites.push_back({*Site, &Stored});
}

const ApiFunction *RuntimeApi::wrapperElsewhere(const FunctionDecl *Function) {
  const bool TakesMemory =
      llvm::any_of(Function->parameters(), [](const ParmVarDecl *Each) {
        return Each->getType()->isPointerType();
      });
  const Answer *Given =
      TakesMemory ? TU.get<Elsewhere>().askAbout(Function, WrapperPrefix)
                  : nullptr;
  const auto Row = Given ? unpack<ApiFunction>(Given->Body) : std::nullopt;
  return Row ? &Wrappers.try_emplace(Function->getCanonicalDecl(), *Row)
                    .first->second
             : nullptr;
}

std::vector<Exported> RuntimeApi::exportWrappers() const {
  Elsewhere &Others = TU.get<Elsewhere>();
  std::vector<Exported> All;
  for (const auto &[Wrapper, Inner] : Wrapped) {
    const ApiFunction &Row = Wrappers.at(Wrapper->getCanonicalDecl());
    // A caller cannot see that a size is changed on its way.
    if (!Wrapper->isExternallyVisible() || Wrapper->isInlined() ||
        llvm::any_of(Wrapper->parameters(), [&](const ParmVarDecl *Each) {
          return !isOnlyRead(Each, TU);
        }))
      continue;
    llvm::SetVector<unsigned> Asked;
    const llvm::SaveAndRestore Logged(Others.Log, &Asked);
    Others.askAbout(Inner.Callee, WrapperPrefix);
    All.push_back({.Key = WrapperPrefix.str() + Others.keyOf(Wrapper),
                   .Body = pack(Row),
                   .Digest = llvm::xxh3_64bits(pack(Row)),
                   .Asks = {Asked.begin(), Asked.end()}});
  }
  return All;
}

std::optional<bool> kindSaysDevice(int64_t Kind, Role Operand) {
  // cudaMemcpyKind is two bits: the source's side, then the destination's.
  constexpr int64_t DeviceToDevice = 3;
  if (Kind > DeviceToDevice)
    return std::nullopt;
  return (Kind & (Operand == Role::Source ? 2 : 1)) != 0;
}

std::optional<bool> kindSaysDevice(const Expr *Kind, Role Operand,
                                   const ASTContext &AST) {
  if (!Kind || Kind->isValueDependent())
    return std::nullopt;
  const std::optional<llvm::APSInt> Value = Kind->getIntegerConstantExpr(AST);
  return Value ? kindSaysDevice(Value->getExtValue(), Operand) : std::nullopt;
}

const Expr *streamOfAllocation(const Expr *Allocation) {
  const std::optional<Call> Site = callOf(Allocation);
  const ApiFunction *Row = Site ? libraryRowOf(Site->Callee) : nullptr;
  // An overload of cudaMallocAsync takes a pool before the stream.
  return Row && Row->Does == Effect::Allocate &&
                 Row->position(Role::Stream) >= 0
             ? Site->Arguments.back()
             : nullptr;
}

} // namespace clang::cudatidy
