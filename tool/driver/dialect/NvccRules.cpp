// nvcc's rules for execution spaces and templates, where Clang's stricter ones
// would drop a declaration or a statement from the AST.
//
// Clang has no hook for these decisions, so the linker's --wrap redirects its
// calls here. The build wraps every mangled name in this file. That takes
// Clang's static libraries: on the shared one, Clang's own rules stay.

#include "tool/driver/dialect/HiddenSpace.h"
#include "tool/driver/dialect/Seam.h"
#include "tool/driver/dialect/Waivers.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/SemaCUDA.h"

namespace clang::cudatidy {

template <typename Space> static bool isMarked(const Decl *Function) {
  const auto *Mark = Function->getAttr<Space>();
  return Mark && !Mark->isImplicit();
}

template <typename Space> static void mark(Decl *Function, bool Implicit) {
  if (Function->hasAttr<Space>())
    return;
  auto *Mark = Space::CreateImplicit(Function->getASTContext());
  Mark->setImplicit(Implicit);
  Function->addAttr(Mark);
}

static bool isUsers(const Sema &Clang, const Decl *Declaration) {
  return !Clang.SourceMgr.isInSystemHeader(Declaration->getLocation());
}

/// Gives both declarations every execution space that either has.
static void joinSpaces(FunctionDecl *Old, FunctionDecl *New) {
  if (Old->hasAttr<CUDAGlobalAttr>() || New->hasAttr<CUDAGlobalAttr>())
    return;
  const bool OnHost =
      isMarked<CUDAHostAttr>(Old) || isMarked<CUDAHostAttr>(New) ||
      (!Old->hasAttr<CUDADeviceAttr>() && !Old->getFriendObjectKind());
  if (!isMarked<CUDADeviceAttr>(Old) && !isMarked<CUDADeviceAttr>(New))
    return;
  for (FunctionDecl *Each : {Old, New}) {
    mark<CUDADeviceAttr>(Each, false);
    if (OnHost)
      mark<CUDAHostAttr>(Each, false);
  }
}

// To nvcc, a declaration with another execution space is the same function.
SEAM(
    _ZN5clang8SemaCUDA23maybeAddHostDeviceAttrsEPNS_12FunctionDeclERKNS_12LookupResultE,
    void, declareFunction,
    (SemaCUDA * Cuda, FunctionDecl *New, const LookupResult &Previous)) {
  Sema &Clang = Cuda->SemaRef;
  if (!Clang.getLangOpts().CUDAIsDevice && isUsers(Clang, New) &&
      !New->hasAttr<CUDAGlobalAttr>() && hasHiddenSpace(New, Clang.PP)) {
    mark<CUDAHostAttr>(New, false);
    mark<CUDADeviceAttr>(New, false);
  }
  for (NamedDecl *Each : Previous) {
    FunctionDecl *Old = Each->getAsFunction();
    if (!Old || !isUsers(Clang, Old) || !isUsers(Clang, New) ||
        !Old->getDeclContext()->getRedeclContext()->Equals(
            New->getDeclContext()->getRedeclContext()))
      continue;
    // Code that is meant for Clang may define one function for each side.
    if (Old->isDefined() &&
        Cuda->IdentifyTarget(Old) != CUDAFunctionTarget::HostDevice &&
        Cuda->IdentifyTarget(New) != CUDAFunctionTarget::HostDevice &&
        !New->getFriendObjectKind())
      continue;
    if (!Clang.IsOverload(New, Old, false, /*ConsiderCudaAttrs=*/false))
      joinSpaces(Old, New);
  }
  declareFunctionAsUsual(Cuda, New, Previous);
}

// Clang uses the next two only to match an explicit specialization or
// instantiation with its template, for which nvcc ignores execution spaces.
SEAM(_ZN5clang8SemaCUDA14IdentifyTargetEPKNS_12FunctionDeclEb,
     CUDAFunctionTarget, spaceOf,
     (SemaCUDA * Cuda, const FunctionDecl *Function, bool AsWritten)) {
  const CUDAFunctionTarget Space = spaceOfAsUsual(Cuda, Function, AsWritten);
  return AsWritten && Space != CUDAFunctionTarget::Global
             ? CUDAFunctionTarget::Host
             : Space;
}

SEAM(_ZN5clang8SemaCUDA14IdentifyTargetERKNS_20ParsedAttributesViewE,
     CUDAFunctionTarget, writtenSpace,
     (SemaCUDA * Cuda, const ParsedAttributesView &Marks)) {
  const CUDAFunctionTarget Space = writtenSpaceAsUsual(Cuda, Marks);
  return Space == CUDAFunctionTarget::Global ? Space : CUDAFunctionTarget::Host;
}

// nvcc ignores the execution space of a member that is declared `= default`.
SEAM(_ZN5clang4Sema16SetDeclDefaultedEPNS_4DeclENS_14SourceLocationE, void,
     declareDefaulted, (Sema * Clang, Decl *Member, SourceLocation Loc)) {
  if (Clang->getLangOpts().CUDA && isa_and_present<CXXMethodDecl>(Member) &&
      Member->isFirstDecl() && isUsers(*Clang, Member) &&
      (isMarked<CUDAHostAttr>(Member) || isMarked<CUDADeviceAttr>(Member))) {
    mark<CUDAHostAttr>(Member, false);
    mark<CUDADeviceAttr>(Member, false);
  }
  declareDefaultedAsUsual(Clang, Member, Loc);
}

// nvcc ignores that of a deduction guide too, and CCCL 3.2 has such guides.
SEAM(
    _ZN5clang4Sema21ProcessDeclAttributesEPNS_5ScopeEPNS_4DeclERKNS_10DeclaratorE,
    void, addAttributes,
    (Sema * Clang, Scope *Around, Decl *Declared, const Declarator &Written)) {
  if (!Clang->getLangOpts().CUDA || !isa<CXXDeductionGuideDecl>(Declared))
    addAttributesAsUsual(Clang, Around, Declared, Written);
}

// nvcc only warns that it will not run a __shared__ variable's constructor.
SEAM(_ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE, void,
     checkInitializer, (SemaCUDA * Cuda, VarDecl *Variable)) {
  // A constant is worked out by the compiler, whichever side it calls on.
  if (Variable->isConstexpr() && !Variable->hasAttr<CUDASharedAttr>())
    return;
  const auto *Call = dyn_cast_or_null<CXXConstructExpr>(Variable->getInit());
  if (!Variable->hasAttr<CUDASharedAttr>() || !Call ||
      Call->getParenOrBraceRange().isValid() ||
      Variable->getInitStyle() != VarDecl::CallInit)
    checkInitializerAsUsual(Cuda, Variable);
}

/// Whether the code in hand never runs, as in a template argument or decltype.
static bool isAtCompileTime(const Sema &Clang) {
  // Overload resolution opens an unevaluated context of its own.
  ArrayRef<Sema::ExpressionEvaluationContextRecord> Open =
      Clang.ExprEvalContexts;
  if (Open.size() > 1 && Open.back().isUnevaluated())
    Open = Open.drop_back();
  return Open.back().isUnevaluated() || Open.back().isConstantEvaluated();
}

/// Whether a constructor or destructor does nothing, so needs no device code.
static bool isEmptyMember(SemaCUDA &Cuda, const FunctionDecl *Function) {
  auto *Member = const_cast<FunctionDecl *>(Function);
  if (auto *Constructor = dyn_cast<CXXConstructorDecl>(Member))
    return Cuda.isEmptyConstructor(Member->getLocation(), Constructor);
  auto *Destructor = dyn_cast<CXXDestructorDecl>(Member);
  return Destructor &&
         Cuda.isEmptyDestructor(Member->getLocation(), Destructor);
}

static bool mayCrossSides(SemaCUDA &Cuda, const FunctionDecl *Callee) {
  // The libraries overload by side, and must keep to the right one. Templates
  // such as std::declval have no twin.
  if (!isUsers(Cuda.SemaRef, Callee))
    return Callee->isInStdNamespace() && Callee->getPrimaryTemplate() &&
           isAtCompileTime(Cuda.SemaRef);
  return !Callee->hasAttr<CUDAInvalidTargetAttr>() &&
         ((isAtCompileTime(Cuda.SemaRef) &&
           !isa<CXXConstructorDecl, CXXConversionDecl>(Callee)) ||
          Callee->isConstexpr() || isEmptyMember(Cuda, Callee));
}

SEAM(_ZN5clang8SemaCUDA18IdentifyPreferenceEPKNS_12FunctionDeclES3_,
     SemaCUDA::CUDAFunctionPreference, rankCall,
     (SemaCUDA * Cuda, const FunctionDecl *Caller,
      const FunctionDecl *Callee)) {
  const auto Rank = rankCallAsUsual(Cuda, Caller, Callee);
  return Rank == SemaCUDA::CFP_Never && mayCrossSides(*Cuda, Callee)
             ? SemaCUDA::CFP_WrongSide
             : Rank;
}

static bool isFollowedBy(const Sema &Clang, SourceLocation Name,
                         ArrayRef<tok::TokenKind> Kinds) {
  const std::optional<Token> Next =
      Lexer::findNextToken(Clang.SourceMgr.getSpellingLoc(Name),
                           Clang.SourceMgr, Clang.getLangOpts());
  return Next && llvm::is_contained(Kinds, Next->getKind());
}

// Host code may take a device function's address, and nvcc only warns of a call
// to the other side in a __host__ __device__ template.
SEAM(_ZN5clang8SemaCUDA9CheckCallENS_14SourceLocationEPNS_12FunctionDeclE, bool,
     checkUse, (SemaCUDA * Cuda, SourceLocation Loc, FunctionDecl *Callee)) {
  const FunctionDecl *Caller = Cuda->SemaRef.getCurFunctionDecl(true);
  if (!Caller || Loc.isInvalid() ||
      rankCallAsUsual(Cuda, Caller, Callee) > SemaCUDA::CFP_WrongSide)
    return checkUseAsUsual(Cuda, Loc, Callee);
  const bool IsOnlyNamed =
      Callee->getIdentifier() &&
      isFollowedBy(Cuda->SemaRef, Loc,
                   {tok::comma, tok::semi, tok::r_paren, tok::r_brace});
  return IsOnlyNamed || mayCrossSides(*Cuda, Callee) ||
         (Caller->isTemplateInstantiation() && isMarked<CUDAHostAttr>(Caller) &&
          isMarked<CUDADeviceAttr>(Caller)) ||
         checkUseAsUsual(Cuda, Loc, Callee);
}

// Device code may cast a pointer to a narrower integer.
SEAM(
    _ZN5clang4Sema19BuildCStyleCastExprENS_14SourceLocationEPNS_14TypeSourceInfoES1_PNS_4ExprE,
    ExprResult, buildCast,
    (Sema * Clang, SourceLocation Open, TypeSourceInfo *Target,
     SourceLocation Close, Expr *Value)) {
  const ASTContext &AST = Clang->Context;
  const QualType To = Target->getType();
  if (Value->getType()->isPointerType() && !Value->isTypeDependent() &&
      To->isIntegralType(AST) && !To->isBooleanType() &&
      !To->isDependentType() &&
      AST.getTypeSize(To) < AST.getTypeSize(AST.VoidPtrTy) &&
      isDeviceOnly(*Clang)) {
    const ExprResult Wide = buildCastAsUsual(
        Clang, Open, AST.getTrivialTypeSourceInfo(AST.getUIntPtrType(), Open),
        Close, Value);
    if (Wide.isUsable())
      Value = Wide.get();
  }
  return buildCastAsUsual(Clang, Open, Target, Close, Value);
}

// nvcc reads `T::Type(x)` as a cast, even with no `typename`. It is too late to
// parse it again, so it becomes a call to a function that returns that type.
SEAM(
    _ZN5clang4Sema33BuildQualifiedDeclarationNameExprERNS_12CXXScopeSpecERKNS_19DeclarationNameInfoEbPPNS_14TypeSourceInfoE,
    ExprResult, resolveDependentName,
    (Sema * Clang, CXXScopeSpec &Scope, const DeclarationNameInfo &Name,
     bool TakesAddress, TypeSourceInfo **Recovered)) {
  const DeclContext *Owner = isDeviceOnly(*Clang) && !Clang->isSFINAEContext()
                                 ? Clang->computeDeclContext(Scope)
                                 : nullptr;
  const auto *Type = Owner && !Owner->isDependentContext()
                         ? Owner->lookup(Name.getName()).find_first<TypeDecl>()
                         : nullptr;
  if (!Type || !isFollowedBy(*Clang, Name.getLoc(), tok::l_paren))
    return resolveDependentNameAsUsual(Clang, Scope, Name, TakesAddress,
                                       Recovered);
  ASTContext &AST = Clang->Context;
  FunctionProtoType::ExtProtoInfo AnyArguments;
  AnyArguments.Variadic = true;
  auto *Cast = FunctionDecl::Create(
      AST, AST.getTranslationUnitDecl(), Name.getLoc(), Name.getLoc(),
      Name.getName(),
      AST.getFunctionType(AST.getTypeDeclType(Type), {}, AnyArguments), nullptr,
      SC_None);
  Cast->setImplicit();
  mark<CUDADeviceAttr>(Cast, true);
  return Clang->BuildDeclRefExpr(Cast, Cast->getType(), VK_LValue, Name);
}

} // namespace clang::cudatidy
