#include "checks/cuda/RuntimeApi.h"
#include "checks/cuda/Types.h"

namespace clang::cudatidy {

using enum ApiFunction::Effect;

static const llvm::StringMap<ApiFunction> &libraryRows() {
  static const ApiFunction Rows[] = {
      {"cudaMalloc", Allocate, "AN", Family::Device},
      {"cudaMallocAsync", Allocate, "ANQ", Family::Device},
      {"cudaMallocFromPoolAsync", Allocate, "AN_Q", Family::Device},
      {"cudaMallocPitch", Allocate, "A_W", Family::Device},
      {"cudaMallocManaged", Allocate, "AN", Family::Managed},
      {"cudaMallocHost", Allocate, "AN", Family::Pinned},
      {"cudaHostAlloc", Allocate, "AN", Family::Pinned},
      {"malloc", Allocate, "N", Family::Malloc},
      {"calloc", Allocate, "CN", Family::Malloc},
      {"aligned_alloc", Allocate, "_N", Family::Malloc},
      {"posix_memalign", Allocate, "A_N", Family::Malloc},

      {"cudaFree", Free, "F", Family::Device},
      {"cudaFreeAsync", Free, "FQ", Family::Device},
      {"cudaFreeHost", Free, "F", Family::Pinned},
      {"free", Free, "F", Family::Malloc},

      {"cudaMemcpy", Copy, "DSNK"},
      {"cudaMemcpyAsync", Copy, "DSNKQ"},
      {"cudaMemcpyPeer", Copy, "D_S_N"},
      {"cudaMemcpyPeerAsync", Copy, "D_S_NQ"},
      {"cudaMemcpy2D", Copy, "D_S_W_K"},
      {"cudaMemcpy2DAsync", Copy, "D_S_W_KQ"},
      {"cudaMemcpyToSymbol", Copy, "YSNOK"},
      {"cudaMemcpyToSymbolAsync", Copy, "YSNOKQ"},
      {"cudaMemcpyFromSymbol", Copy, "DYNOK"},
      {"cudaMemcpyFromSymbolAsync", Copy, "DYNOKQ"},
      {"cudaMemcpyToArray", Copy, "___SNK"},
      {"cudaMemcpyToArrayAsync", Copy, "___SNKQ"},
      {"cudaMemcpyFromArray", Copy, "D___NK"},
      {"cudaMemcpyFromArrayAsync", Copy, "D___NKQ"},
      {"cudaMemcpy2DToArray", Copy, "___S_W_K"},
      {"cudaMemcpy2DToArrayAsync", Copy, "___S_W_KQ"},
      {"cudaMemcpy2DFromArray", Copy, "D____W_K"},
      {"cudaMemcpy2DFromArrayAsync", Copy, "D____W_KQ"},

      {"cudaMemset", Set, "DVN"},
      {"cudaMemsetAsync", Set, "DVNQ"},
      {"cudaMemset2D", Set, "D_VW"},
      {"cudaMemset2DAsync", Set, "D_VW_Q"},

      {"memcpy", HostAccess, "DSN"},
      {"memmove", HostAccess, "DSN"},
      {"memset", HostAccess, "DVN"},
      {"memcmp", HostAccess, "SSN"},
      {"strcpy", HostAccess, "DS"},
      {"strncpy", HostAccess, "DSN"},
      {"strcmp", HostAccess, "SS"},
      {"strlen", HostAccess, "S"},
      {"puts", HostAccess, "S"},
      {"qsort", HostAccess, "DCN"},
      {"fread", HostAccess, "DNC"},
      {"fwrite", HostAccess, "SNC"},

      {"cudaHostRegister", Register, "PN"},
      {"cudaHostUnregister", Inert, "P"},
      {"cudaHostGetDevicePointer", Address, "AP"},
      {"cudaGetSymbolAddress", Address, "AY"},
      {"cudaGetSymbolSize", Inert, "_Y"},
      {"cudaMemPrefetchAsync", Inert, "PN"},
      {"cudaMemAdvise", Inert, "PN"},
      {"cudaPointerGetAttributes", Query, "_P"},
      {"cuPointerGetAttribute", Query, "__P"},

      {"cudaStreamCreate", Create, "H"},
      {"cudaStreamCreateWithFlags", Create, "HG"},
      {"cudaStreamCreateWithPriority", Create, "HG"},
      {"cudaEventCreate", Create, "H"},
      {"cudaEventCreateWithFlags", Create, "H"},
      {"cudaEventRecord", Record, "EQ"},
      {"cudaEventRecordWithFlags", Record, "EQ"},
      {"cudaStreamWaitEvent", Follow, "QE"},
      {"cudaDeviceSynchronize", Wait, ""},
      {"cudaStreamSynchronize", Wait, "Q"},
      {"cudaStreamQuery", Wait, "Q"},
      {"cudaEventSynchronize", Wait, "E"},
      {"cudaEventQuery", Wait, "E"},
      {"cudaStreamBeginCapture", BeginCapture, "Q"},
      {"cudaStreamBeginCaptureToGraph", BeginCapture, "Q"},
      {"cudaStreamEndCapture", EndCapture, "Q_"},
      {"cudaDeviceReset", Reset, ""},
      // A graph may have nodes that allocate and free.
      {"cudaGraphLaunch", Reset, ""},
      {"cudaGetLastError", Inert, ""},
      {"cudaPeekAtLastError", Inert, ""},
      {"cudaGetErrorString", Inert, ""},
      {"cudaGetErrorName", Inert, ""},
  };
  static const llvm::StringMap<ApiFunction> ByName = [] {
    llvm::StringMap<ApiFunction> Map;
    for (const ApiFunction &Row : Rows)
      Map.try_emplace(Row.Name, Row);
    return Map;
  }();
  return ByName;
}

RuntimeApi::RuntimeApi(Unit &TU) : TU(TU) {
  addConfiguredRows("DeviceAllocators", Allocate, Family::Device);
  addConfiguredRows("ManagedAllocators", Allocate, Family::Managed);
  addConfiguredRows("PinnedAllocators", Allocate, Family::Pinned);

  const std::vector<Call> &All = TU.get<Calls>().All;
  for (const Call &Site : All)
    if (const ApiFunction *Row = find(Site.Callee))
      Sites.push_back({Site, Row});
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
    Configured.try_emplace(Name, ApiFunction{Name.str(), Does, "", Allocator});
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
  // With a default stream for each thread, the runtime renames its functions.
  const auto Row = libraryRows().find(Name.rsplit("_pt").first);
  if (Row == libraryRows().end() || isa<CXXMethodDecl>(Function) ||
      TU.isUsers(Function->getFirstDecl()->getLocation()))
    return nullptr;
  const DeclContext *Scope = Function->getDeclContext()->getRedeclContext();
  return Scope->isTranslationUnit() || isInStd(Function) ? &Row->second
                                                         : nullptr;
}

void RuntimeApi::addWrapper(const ApiCall &Inner) {
  const FunctionDecl *Wrapper = TU.Code.function(Inner.Node);
  if (!Wrapper || !Inner.Api->isCuda() ||
      Wrappers.contains(Wrapper->getCanonicalDecl()))
    return;
  ApiFunction Row = *Inner.Api;
  Row.Roles.assign(Wrapper->getNumParams(), static_cast<char>(Role::Other));
  bool PassesMemory = false;
  for (const auto &[Letter, Argument] :
       llvm::zip(Inner.Api->Roles, Inner.Arguments)) {
    const auto *Parameter =
        dyn_cast_or_null<ParmVarDecl>(variableOf(withoutCasts(Argument)));
    if (!Parameter || Parameter->getDeclContext() != Wrapper ||
        !Parameter->getType()->isScalarType())
      continue;
    Row.Roles[Parameter->getFunctionScopeIndex()] = Letter;
    PassesMemory |= StringRef("ADS").contains(Letter);
  }
  if (!PassesMemory)
    return;
  const ApiFunction &Stored = Wrappers[Wrapper->getCanonicalDecl()] = Row;
  for (const Expr *Use : TU.Code.references(Wrapper))
    if (const std::optional<Call> Site = callOf(TU.Code.writtenParent(Use));
        Site && Site->Name == Use)
      Sites.push_back({*Site, &Stored});
}

std::optional<bool> kindSaysDevice(const ApiCall &Copy, Role Operand,
                                   const ASTContext &AST) {
  // cudaMemcpyKind is two bits: the source's side, then the destination's.
  constexpr int64_t DeviceToDevice = 3;
  const Expr *Kind = Copy[Role::Kind];
  if (!Kind || Kind->isValueDependent())
    return std::nullopt;
  const std::optional<llvm::APSInt> Value = Kind->getIntegerConstantExpr(AST);
  if (!Value || *Value > DeviceToDevice)
    return std::nullopt;
  return (Value->getExtValue() & (Operand == Role::Source ? 2 : 1)) != 0;
}

const Expr *streamOfAllocation(const Expr *Allocation, Unit &TU) {
  const std::optional<Call> Site = callOf(Allocation);
  const ApiFunction *Row =
      Site ? TU.get<RuntimeApi>().find(Site->Callee) : nullptr;
  // An overload of cudaMallocAsync takes a pool before the stream.
  return Row && Row->position(Role::Stream) >= 0 ? Site->Arguments.back()
                                                 : nullptr;
}

} // namespace clang::cudatidy
