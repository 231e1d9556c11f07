// What the toolkit's device functions do, and what is assumed of code that is
// not seen.

#include "checks/analysis/kernel/lowering/Builder.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/cuda/types/Types.h"
#include "llvm/Support/xxhash.h"

namespace clang::cudatidy::kernel {

namespace {
class LibraryCall {
public:
  Builder &Build;
  const Call &Site;
  const Value &This;
  ArrayRef<Value> Arguments;
  const Value &Result;
  const StringRef Name = nameOf(Site.Callee);

  Value lower();

private:
  Value warpCall();
  Value atomic();
  std::optional<Value> memoryFunction();
  std::optional<Value> elementFunction();
  std::optional<Value> numberFunction();
  std::optional<Value> objectFunction();
  std::optional<Value> spanFunction();
  bool usesBlockStorage();
  Value unseen(bool IsLibrary);
  /// The result, as some function of a number.
  Value resultOf(const Term &Source);

  QualType typeOf(size_t Index) const {
    return Site.Arguments[Index]->getType();
  }
  Value valueAt(size_t Index) {
    const Expr *Given = Site.Arguments[Index];
    return Given->isGLValue() && Given->getType()->isScalarType()
               ? Build.load(Arguments[Index], Given->getType(), Given)
               : Arguments[Index];
  }
};
} // namespace

static StringRef outermostSpaceOf(const Decl *Declared) {
  StringRef Found;
  for (const DeclContext *Outer = Declared->getDeclContext(); Outer;
       Outer = Outer->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Outer))
      Found = nameOf(Space);
  return Found;
}

Value LibraryCall::resultOf(const Term &Source) {
  const QualType Type = Site.Node->getType();
  if (!Type->isRecordType() || Site.Node->isGLValue())
    return Source;
  Build.Now.Held.fill(Result, Build.bytesOf(Type), Source, Build.Kernel);
  return Result;
}

Value LibraryCall::warpCall() {
  Wait Made{Name == "__syncwarp" ? Wait::Kind::WarpSync : Wait::Kind::WarpCall,
            Build.placeOf(Site.Node), UINT32_MAX};
  if (!Arguments.empty()) {
    Made.Mask = Arguments[0].Number;
    Made.HasLiteralMask = isa<IntegerLiteral>(withoutCasts(Site.Arguments[0]));
  }
  if (Name.starts_with("__shfl") && Site.argument(3))
    Made.Width = Arguments[3].Number;
  Build.wait(std::move(Made));
  for (const Value &Each : Arguments)
    Build.numberOf(Each);
  return resultOf(Build.unclear());
}

Value LibraryCall::atomic() {
  std::vector<Access> &All = Build.Kernel.Accesses;
  const Value &Address = Arguments[0];
  const bool Swaps = Name.starts_with("atomicCAS");
  Build.Kernel.HasProtocol |= Swaps || Name.starts_with("atomicExch");
  // The load that starts a compare-and-swap loop copes with a stale value.
  if (Swaps && Address.Is == Value::Kind::Memory)
    for (Access &Each : All)
      if (Each.How == Access::Use::Read && Each.Buffer == Address.Target &&
          Each.Offset == Address.Number)
        Each.How = Access::Use::Atomic;
  if (Address.Is == Value::Kind::Local)
    Build.expose(Address);
  const Expr *Element = addressedBy(Site.Arguments[0]);
  const Term Drawn =
      Build.access(Address, typeOf(0)->getPointeeType(), Access::Use::Atomic,
                   Element ? Element : Site.Node);
  // To add nothing is a way to load, so all threads may get the same.
  const bool OnlyLoads = Arguments.size() == 2 && Arguments[1].Number == 0 &&
                         !Name.starts_with("atomicExch");
  return resultOf(OnlyLoads ? Build.unclear() : Drawn);
}

std::optional<Value> LibraryCall::memoryFunction() {
  if (Name.starts_with("__threadfence")) {
    Build.Kernel.HasProtocol = true;
    return Value();
  }
  if (Name == "printf" || Name == "__builtin_assume")
    return Value();
  if (Site.Object || Arguments.empty() || !typeOf(0)->isPointerType())
    return std::nullopt;
  const QualType Type = typeOf(0)->getPointeeType();
  if (Name == "__builtin_assume_aligned")
    return Arguments[0];
  if (llvm::is_contained(
          {"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu", "__ldcv"}, Name))
    return resultOf(Build.load(Arguments[0], Type, Site.Node).Number);
  if (llvm::is_contained({"__stwb", "__stcg", "__stcs", "__stwt"}, Name) &&
      Arguments.size() == 2) {
    if (Type->isRecordType())
      Build.copy(Arguments[0], Site.Node, Arguments[1], nullptr, Type);
    else
      Build.store(Arguments[0], Type, Arguments[1], Site.Node);
    return Value();
  }
  return std::nullopt;
}

/// The functions that write one element through each pointer to non-const.
std::optional<Value> LibraryCall::elementFunction() {
  if (Site.Object || Arguments.empty() ||
      Arguments.size() != Site.Callee->getNumParams())
    return std::nullopt;
  const bool Seeds = Name == "curand_init";
  const bool HasResults = llvm::is_contained(
      {"sincos", "sincosf", "__sincosf", "sincospi", "sincospif", "frexp",
       "frexpf", "modf", "modff", "remquo", "remquof"},
      Name);
  SmallVector<size_t, 2> Written;
  for (const auto &[Index, Each] : llvm::enumerate(Site.Callee->parameters()))
    if (const QualType Type = Each->getType();
        Type->isPointerType() &&
        (HasResults || isRandomState(Type->getPointeeType())))
      Written.push_back(Index);
  if (Written.empty() || llvm::any_of(Written, [&](size_t Index) {
        return Arguments[Index].Is != Value::Kind::Memory;
      }))
    return std::nullopt;
  Term Source;
  for (const auto &[Each, Given] :
       llvm::zip(Site.Callee->parameters(), Arguments))
    if (!Each->getType()->isPointerType())
      Source = Build.mix(Source, Given.Number);
  for (const size_t Index : Written) {
    const QualType Type =
        Site.Callee->getParamDecl(Index)->getType()->getPointeeType();
    const Expr *Element = addressedBy(Site.Arguments[Index]);
    const Expr *Node = Element ? Element : Site.Node;
    const Term Old =
        HasResults || Seeds
            ? Term(static_cast<int64_t>(Index))
            : Build.access(Arguments[Index], Type, Access::Use::Read, Node);
    Build.access(Arguments[Index], Type, Access::Use::Write, Node,
                 Build.mix(Old, Source));
  }
  return resultOf(Build.unclear());
}

std::optional<Value> LibraryCall::numberFunction() {
  const QualType Type = Site.Node->getType();
  if (Site.Object || Arguments.empty())
    return std::nullopt;
  if (Arguments.size() == 1 && (Name == "move" || Name == "forward"))
    return Arguments[0];
  if (Name == "__builtin_expect")
    return Arguments[0];
  if (Arguments.size() != 2 || !Type->isArithmeticType() ||
      !llvm::is_contained({"min", "max", "umin", "umax", "__mul24", "__umul24"},
                          Name))
    return std::nullopt;
  const Term Left = valueAt(0).Number;
  const Term Right = valueAt(1).Number;
  Term Found = Build.arithmetic(BO_Mul, Left, Right, Type);
  if (Type->isIntegerType() && !Name.ends_with("mul24")) {
    const Term TakesRight = Build.arithmetic(
        Name.ends_with("min") ? BO_GT : BO_LT, Left, Right, Type);
    Found = Left +
            (TakesRight.constant()
                 ? (Right - Left) * TakesRight.fixedPart()
                 : Build.Kernel.Terms.opaque(BO_Mul, TakesRight, Right - Left));
  }
  if (!Site.Node->isGLValue())
    return Found;
  Build.store(Result, Type, Found, nullptr);
  return Result;
}

/// The vector types, and the classes that are no more than a pointer.
std::optional<Value> LibraryCall::objectFunction() {
  const QualType Type = Site.Node->getType();
  if (Site.Object) {
    const std::optional<Coordinate::Of> Is = coordinatesIn(Site.Object);
    if (!Is || !Type->isRecordType())
      return std::nullopt;
    for (const unsigned Axis : llvm::seq(3U))
      Build.store(Result.plus(Axis * sizeof(uint32_t)),
                  Build.TU.AST.UnsignedIntTy, Build.coordinate(*Is, Axis),
                  nullptr);
    return Result;
  }
  if (!Type->isRecordType() || !Site.Node->isPRValue())
    return std::nullopt;
  const StringRef Class = nameOf(Type->getAsCXXRecordDecl());
  const Leaves Parts = leavesOf(Type, Build.TU.AST);
  if (!(Name == ("make_" + Class).str() ||
        (Class == "dim3" && isa<CXXConstructorDecl>(Site.Callee))) ||
      Parts.All.size() != Arguments.size())
    return std::nullopt;
  for (const auto &[Index, Each] : llvm::enumerate(Parts.All))
    Build.store(Result.plus(Each.Offset), Each.Type, valueAt(Index), nullptr);
  return Result;
}

std::optional<Value> LibraryCall::spanFunction() {
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  const std::optional<View> Span =
      Method && Site.Object ? viewOf(Method->getFunctionObjectParameterType())
                            : std::nullopt;
  if (!Span || !Span->IsSpan)
    return std::nullopt;
  const ASTContext &AST = Build.TU.AST;
  if (Name == "size")
    return Span->Extent ? Value(*Span->Extent)
                        : Build.load(This.plus(View::SizeOffset),
                                     AST.getSizeType(), nullptr);
  const bool IsIndexed = Method->getOverloadedOperator() == OO_Subscript;
  if (!IsIndexed && Name != "data")
    return std::nullopt;
  return Build.load(This, AST.VoidPtrTy, nullptr)
      .plus(IsIndexed ? valueAt(0).Number * Build.bytesOf(Span->Element) : 0);
}

/// CUB's block algorithms keep the address of the storage that they are given.
bool LibraryCall::usesBlockStorage() {
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  if (!isInCub(Method) || !nameOf(Method->getParent()).starts_with("Block") ||
      This.Is != Value::Kind::Local)
    return false;
  const QualType Pointer = Build.TU.AST.VoidPtrTy;
  if (isa<CXXConstructorDecl>(Method)) {
    // An algorithm that needs no storage has an empty one.
    const bool HasStorage =
        Arguments.size() == 1 && Build.bytesOf(typeOf(0)) > 1;
    Build.store(This, Pointer, HasStorage ? Arguments[0] : Value(), nullptr);
    return true;
  }
  Build.access(Build.load(This, Pointer, nullptr), Build.TU.AST.CharTy,
               Access::Use::Collective, Site.Node);
  for (const Value &Each : Arguments)
    Build.expose(Each);
  Build.wait(Wait::Kind::Unseen, Site.Node);
  return true;
}

Value LibraryCall::unseen(bool IsLibrary) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  const bool IsPlain =
      IsLibrary &&
      llvm::is_contained({"", "std"}, outermostSpaceOf(Site.Callee));
  Term Source =
      static_cast<uint32_t>(llvm::xxh3_64bits(Site.Callee->getNameAsString()));
  bool IsPure = IsPlain && (Site.Object || !Arguments.empty() ||
                            isa<CXXConstructorDecl>(Site.Callee));
  bool MayWait = !IsPlain;
  auto Take = [&](const Expr *Node, const Value &Given, bool MayChange) {
    const QualType Type = Node->getType();
    const bool IsObject = Node->isGLValue() || Type->isRecordType();
    if (Type->isPointerType() || Type->isArrayType() ||
        (IsObject && MayChange)) {
      IsPure = false;
      MayWait |= Given.Is == Value::Kind::Memory &&
                 Build.Kernel.Buffers[Given.Target].isShared() && !Method;
      Build.expose(Given);
    } else if (!IsObject) {
      Source = Build.mix(Source, Given.Number);
    } else {
      const Value Copy = Build.newObject();
      Build.copy(Copy, nullptr, Given, Node->IgnoreParenImpCasts(), Type);
      Source =
          Build.mix(Source, Build.Now.Held.digest(Copy.Target, Build.Kernel));
      Build.expose(Copy);
    }
  };
  if (Site.Object)
    Take(Site.Object, This, !IsPlain || !Method || !Method->isConst());
  for (const auto &[Node, Given] : llvm::zip(Site.Arguments, Arguments))
    Take(Node, Given,
         Node->isGLValue() &&
             (!IsPlain || !Node->getType().isConstQualified()));
  Build.Kernel.HasGaps |= !IsPlain;
  // The atomics and semaphores of libcu++ make locks.
  Build.Kernel.HasProtocol |=
      Method && outermostSpaceOf(Method) == "cuda" &&
      llvm::is_contained({"load", "store", "exchange", "compare_exchange_weak",
                          "compare_exchange_strong", "wait", "acquire"},
                         Name);
  if (MayWait)
    Build.wait(Wait::Kind::Unseen, Site.Node);
  if (Name.starts_with("__shfl") ||
      llvm::is_contained({"__ballot", "__any", "__all"}, Name)) {
    Build.wait(Wait::Kind::WarpCall, Site.Node);
    IsPure = false;
  }
  return resultOf(IsPure ? Source : Build.unclear());
}

Value LibraryCall::lower() {
  if (Site.Callee->isNoReturn() || Name == "__trap" ||
      Name == "__assert_fail") {
    Build.halt(true);
    return {};
  }
  switch (intrinsicOf(Site, Build.TU)) {
  case Intrinsic::Barrier:
    Build.wait(Wait::Kind::Barrier, Site.Node);
    return Build.Kernel.unknown({Meaning::Kind::Common});
  case Intrinsic::MaskedWarp:
    return warpCall();
  case Intrinsic::Atomic:
    if (typeOf(0)->isPointerType())
      return atomic();
    // It is a fence.
    Build.Kernel.HasProtocol = true;
    break;
  case Intrinsic::None:
    break;
  }
  if (Build.TU.isUsers(Site.Callee->getLocation()) &&
      Site.Callee->getBuiltinID() == 0)
    return unseen(false);
  for (const auto Known :
       {&LibraryCall::memoryFunction, &LibraryCall::elementFunction,
        &LibraryCall::numberFunction, &LibraryCall::spanFunction,
        &LibraryCall::objectFunction})
    if (const std::optional<Value> Found = (this->*Known)())
      return *Found;
  if (usesBlockStorage())
    return isa<CXXConstructorDecl>(Site.Callee) ? Result
                                                : resultOf(Build.unclear());
  return unseen(true);
}

Value lowerLibraryCall(Builder &Build, const Call &Site, const Value &This,
                       ArrayRef<Value> Arguments, const Value &Result) {
  return LibraryCall{Build, Site, This, Arguments, Result}.lower();
}

void lowerAssembly(Builder &Build, const GCCAsmStmt *Code) {
  std::string Text = Code->getAsmString();
  llvm::erase_if(Text, llvm::isSpace);
  for (const Expr *Each : Code->inputs())
    Build.numberOf(evaluate(Build, Each));
  for (const Expr *Each : Code->outputs())
    Build.store(evaluate(Build, Each), Each->getType(), Build.unclear(), Each);
  if (Text == "bar.sync0;" || Text == "barrier.sync0;")
    return Build.wait(Wait::Kind::Barrier, Code);
  if (Text == "trap;")
    return Build.halt(true);
  const StringRef Words = Text;
  Build.Kernel.HasGaps |= Words.contains("%%") || Code->getNumInputs() == 0;
  if (Words.contains("bar") || Words.contains("wait") ||
      Words.contains("exit") || Code->getNumClobbers() > 0) {
    Build.Kernel.HasProtocol = true;
    Build.wait(Wait::Kind::Unseen, Code);
  } else if (Words.contains(".sync")) {
    Build.wait(Wait::Kind::WarpCall, Code);
  }
}

} // namespace clang::cudatidy::kernel
