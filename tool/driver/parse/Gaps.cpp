#include "tool/driver/parse/Gaps.h"
#include "checks/core/Conditionals.h"
#include "checks/core/Mentions.h"
#include "checks/core/Syntax.h"
#include "tool/driver/command/Toolkit.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy {

void MissingHeaders::InclusionDirective(SourceLocation, const Token &,
                                        StringRef Name, bool,
                                        CharSourceRange Written,
                                        OptionalFileEntryRef, StringRef,
                                        StringRef, const Module *, bool,
                                        SrcMgr::CharacteristicKind) {
  if (std::exchange(IsMissing, false))
    All.push_back(
        {locate(Sources, Sources.getFileLoc(Written.getBegin()), 0),
         formatv("'{0}' file not found; {1}", Name,
                 isTorchHeader(Name)
                     ? "activate the Python environment that has PyTorch"
                     : "name its folder with --extra-arg=-I<folder>, or the "
                       "build's compile_commands.json with -p")});
}

namespace {
struct RemovedFeature {
  /// The starts of the names that stand for it in an error.
  std::vector<StringRef> Names;
  StringRef What;
  unsigned Release;
  StringRef Successor;
};
} // namespace

std::vector<Note> removedFeaturesIn(ArrayRef<Note> Errors) {
  static const RemovedFeature Removed[] = {
      {{"template named 'texture'", "template named 'surface'",
        "'cudaBindTexture", "'cudaUnbindTexture'", "'cudaBindSurface",
        "'textureReference'"},
       "texture and surface references",
       12,
       "texture and surface objects"},
      {{"'cudaThreadSynchronize'", "'cudaThreadExit'", "'cudaThreadSetLimit'",
        "'cudaThreadGetLimit'", "'cudaThreadSetCacheConfig'"},
       "the cudaThread functions",
       13,
       "their cudaDevice namesakes"},
      {{"'clockRate' in 'cudaDeviceProp'",
        "'memoryClockRate' in 'cudaDeviceProp'",
        "'computeMode' in 'cudaDeviceProp'",
        "'deviceOverlap' in 'cudaDeviceProp'",
        "'kernelExecTimeoutEnabled' in 'cudaDeviceProp'",
        "'maxTexture1DLinear' in 'cudaDeviceProp'",
        "'singleToDoublePrecisionPerfRatio' in 'cudaDeviceProp'",
        "'cooperativeMultiDeviceLaunch' in 'cudaDeviceProp'"},
       "some members of cudaDeviceProp",
       13,
       "cudaDeviceGetAttribute"},
      {{"'cudaLaunchCooperativeKernelMultiDevice'", "'this_multi_grid'",
        "'multi_grid_group'"},
       "launches on several devices",
       13,
       "a launch for each device"},
      {{"'unary_function' in namespace 'thrust'",
        "'binary_function' in namespace 'thrust'",
        "'identity' in namespace 'thrust'"},
       "Thrust's unary_function, binary_function and identity",
       13,
       "plain structs and cuda::std::identity"},
  };
  std::vector<Note> Found;
  for (const RemovedFeature &Feature : Removed) {
    const Note *First = llvm::find_if(Errors, [&](const Note &Error) {
      return llvm::any_of(Feature.Names, [&](StringRef Name) {
        return StringRef(Error.Message).contains(Name);
      });
    });
    if (First != Errors.end())
      Found.push_back(
          {First->Where,
           formatv("CUDA {0} removed {1}; use {2}, or name an older toolkit "
                   "with --cuda-path",
                   Feature.Release, Feature.What, Feature.Successor)});
  }
  return Found;
}

/// Whether a type is, or holds, the `int` that Clang has put for an unknown
/// one.
static bool isMadeUp(QualType Type) {
  for (; !Type.isNull();
       Type = Type->isArrayType()
                  ? Type->getAsArrayTypeUnsafe()->getElementType()
                  : Type->getPointeeType()) {
    for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
         Alias = Alias->desugar()->getAs<TypedefType>())
      if (Alias->getDecl()->isInvalidDecl())
        return true;
    if (const RecordDecl *Record = Type->getAsRecordDecl())
      return Record->isInvalidDecl();
  }
  return false;
}

/// Such a macro may use any local variable, as no function can.
static bool mayBeMacroForStatements(const RawToken &Name, ASTContext &AST) {
  const RawToken &Before = (&Name)[-1];
  const RawToken &After = (&Name)[1];
  return (Before.is(";") || Before.is("{") || Before.is("}") ||
          Before.is(")") || Before.is("else")) &&
         !AST.Idents.get(Name.Text).isKeyword(AST.getLangOpts()) &&
         (After.is(";") || (After.is("(") && (&After)[1].is(")") &&
                            Name.Text == Name.Text.upper()));
}

/// Whether the AST lacks a name that it should have, or has it wrong.
bool Gaps::isUnknown(const RawToken &Token) {
  if (!Token.isWord() || Token.InDirective)
    return false;
  const ArrayRef<const NamedDecl *> Named = TU.Code.namedAt(Token.Loc);
  if (Named.empty() && !Token.isQualified() &&
      (mayBeMacroForStatements(Token, TU.AST) ||
       !TU.Code.declared<VarDecl>(Token.Text).empty() ||
       !TU.Code.declared<FieldDecl>(Token.Text).empty() ||
       !TU.Code.declared<FunctionDecl>(Token.Text).empty() ||
       ((&Token)[1].is("(") &&
        (Token.Text.starts_with("cuda") || Token.Text.starts_with("__sync")))))
    return !TU.AST.Idents.get(Token.Text).hasMacroDefinition();
  return llvm::any_of(TU.Code.declared<TypedefNameDecl>(Token.Text),
                      [](const TypedefNameDecl *Each) {
                        return Each->isInvalidDecl() ||
                               isMadeUp(Each->getUnderlyingType());
                      }) ||
         llvm::any_of(Named, [](const NamedDecl *Each) {
           const auto *Variable = dyn_cast<ValueDecl>(Each);
           // An object of an unknown class may own what it is made from.
           if (const auto *Local = dyn_cast<VarDecl>(Each);
               Local && Local->isInvalidDecl())
             return Local->isLocalVarDecl() && Local->hasInit();
           return Variable && !Variable->isInvalidDecl() &&
                  isMadeUp(Variable->getType());
         });
}

bool Gaps::isTorn(const FunctionDecl *Function) {
  const auto [Known, IsNew] = Torn.try_emplace(Function);
  if (IsNew)
    Known->second =
        llvm::any_of(bodyTokens(TU, Function),
                     [&](const RawToken &Token) { return isUnknown(Token); });
  return Known->second;
}

/// Whether a token is under a test of a macro that a missing header may define.
bool Gaps::isConfigured(const RawToken *Token) {
  auto IsOpen = [&](const RawToken &Name) {
    return Name.isWord() && !Name.is("defined") && !(&Name)[-1].is("#") &&
           !Name.Text.starts_with("_") &&
           !TU.AST.Idents.get(Name.Text).hasMacroDefinition();
  };
  for (const Arm *Level = Token ? TU.get<Conditionals>().around(Token)
                                : nullptr;
       Level; Level = Level->Outer)
    for (const Arm *Each = Level; Each; Each = Each->Earlier) {
      const TokenSpan Test = directiveAround(Each->Tokens.First);
      // `#ifndef N` around the definition of N gives a default.
      if (llvm::any_of(Test, IsOpen) ||
          (Test.First[1].is("ifndef") && Test.Last[2].is("define") &&
           Test.Last[3].is(Test.Last->Text)))
        return true;
    }
  return false;
}

/// Whether a macro is a statement that changes no number of the code around it,
/// in any of its definitions. Error checks and timers are such.
bool Gaps::isAside(const RawToken &Name) {
  auto Assigns = [](const RawToken &Each) {
    const RawToken &Before = (&Each)[-1];
    const bool Declares = Before.isWord() && !Before.isAnyOf({"else", "do"}) &&
                          (&Each)[1].is("=");
    return !Declares && isChanged({&Each, &Each});
  };
  // It may stand for the type of a declaration.
  auto IsOneWord = [](const TokenSpan Each) {
    return Each.Last == Each.First + 3;
  };
  return (&Name)[-1].isAnyOf({";", "{", "}"}) &&
         llvm::none_of(
             TU.get<Conditionals>().definitions(), [&](const TokenSpan Each) {
               return Each.First[2].is(Name.Text) &&
                      (llvm::any_of(Each, Assigns) || IsOneWord(Each));
             });
}

bool Gaps::restsOnConfiguration(const FunctionDecl *Function, Needs Input) {
  if (!ConfiguredMacros) {
    ConfiguredMacros.emplace();
    auto IsListed = [&](const RawToken &Each) {
      return ConfiguredMacros->contains(Each.Text);
    };
    for (const TokenSpan Each : TU.get<Conditionals>().definitions())
      if (isConfigured(Each.First + 2) || llvm::any_of(Each, IsListed))
        ConfiguredMacros->insert(Each.First[2].Text);
  }
  auto IsDeclaredSo = [&](const NamedDecl *Each) {
    const auto *Variable = dyn_cast<VarDecl>(Each);
    return TU.isUsers(Each->getLocation()) &&
           (isConfigured(TU.Raw.at(Each->getLocation())) ||
            (Variable && Variable->isFileVarDecl() &&
             llvm::any_of(TU.Raw.in(Variable->getSourceRange()),
                          [&](const RawToken &Part) {
                            return ConfiguredMacros->contains(Part.Text);
                          })));
  };
  const auto [Known, IsNew] = Configured.try_emplace({Function, Input});
  // In a kernel, such a statement may be a barrier.
  const bool SkipsAsides = Input == Needs::OnlyWhatItSees &&
                           !Function->hasAttr<CUDADeviceAttr>() &&
                           !Function->hasAttr<CUDAGlobalAttr>();
  if (IsNew)
    Known->second = llvm::any_of(
        TU.Raw.in(Function->getSourceRange()), [&](const RawToken &Token) {
          return isConfigured(&Token) ||
                 (ConfiguredMacros->contains(Token.Text) &&
                  !(SkipsAsides && isAside(Token))) ||
                 llvm::any_of(TU.Code.namedAt(Token.Loc).take_front(),
                              IsDeclaredSo) ||
                 llvm::any_of(TU.Code.declared<TypedefNameDecl>(Token.Text),
                              IsDeclaredSo);
        });
  return Known->second;
}

/// The functions that hold some places, and all that those call.
llvm::SetVector<const FunctionDecl *>
Gaps::functionsAround(ArrayRef<Note> Places) {
  llvm::SetVector<const FunctionDecl *> Found;
  for (const Note &Each : Places) {
    const SourceLocation Loc =
        TU.rangeOf(Each.Where.Path, Each.Where.Offset, 0).getBegin();
    for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>())
      if (Loc.isValid() && Function->doesThisDeclarationHaveABody() &&
          Function->getBody() && TU.encloses(Function->getBody(), Loc))
        Found.insert(Function);
  }
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (const Stmt *Node : TU.Code.statementsOf(Found[Next])) {
      const auto *Site = dyn_cast<CallExpr>(Node);
      const auto *Made = dyn_cast<CXXConstructExpr>(Node);
      const FunctionDecl *Callee = Site   ? Site->getDirectCallee()
                                   : Made ? Made->getConstructor()
                                          : nullptr;
      const FunctionDecl *Destructor =
          Made ? Made->getConstructor()->getParent()->getDestructor() : nullptr;
      for (const FunctionDecl *Each : {Callee, Destructor})
        if (const FunctionDecl *Body = Each ? Each->getDefinition() : nullptr;
            Body && TU.isUsers(Body->getLocation()))
          Found.insert(Body);
    }
  return Found;
}

bool Gaps::mayCause(const Finding &Found, Needs Input) {
  std::vector<Note> Places = Found.Notes;
  Places.push_back({Found.Where});
  return llvm::any_of(functionsAround(Places), [&](const FunctionDecl *Each) {
    return restsOnConfiguration(Each, Input) ||
           (Input != Needs::OnlyWhatItSees && isTorn(Each));
  });
}

} // namespace clang::cudatidy
