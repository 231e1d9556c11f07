#include "checks/core/Sides.h"

namespace clang::cudatidy {

Sides::Sides(Unit &TU)
    : TU(TU), Macros{"__CUDA_ARCH__",        "NV_IF_TARGET",
                     "NV_IF_ELSE_TARGET",    "NV_DISPATCH_TARGET",
                     "CUB_PTX_ARCH",         "CUB_IS_HOST_CODE",
                     "CUB_IS_DEVICE_CODE",   "THRUST_IS_HOST_CODE",
                     "THRUST_IS_DEVICE_CODE"} {
  for (size_t Known = 0; std::exchange(Known, Macros.size()) != Macros.size();)
    for (const TokenSpan Each : TU.get<Conditionals>().definitions())
      if (testsSide(Each) || isUnderTest(Each.First))
        Macros.insert(Each.First[2].Text);
}

bool Sides::testsSide(TokenSpan Span) const {
  return llvm::any_of(Span, [&](const RawToken &Token) {
    return Token.isWord() && Macros.contains(Token.Text);
  });
}

bool Sides::isUnderTest(const RawToken *Token) const {
  for (const Arm *Level = TU.get<Conditionals>().around(Token); Level;
       Level = Level->Outer)
    for (const Arm *Each = Level; Each; Each = Each->Earlier)
      if (testsSide(directiveAround(Each->Tokens.First)))
        return true;
  return false;
}

bool Sides::differs(const NamedDecl *Declaration) {
  const SourceLocation Loc = Declaration->getLocation();
  if (!TU.isUsers(Loc))
    return false;
  if (const auto [Known, IsNew] = Verdicts.try_emplace(Loc); !IsNew)
    return Known->second;
  // What comes before the name is mostly a macro for `__host__ __device__`.
  const TokenSpan Span = TU.Raw.in({Loc, Declaration->getEndLoc()});
  const bool Does =
      isUnderTest(Span.First) || testsSide(Span) ||
      llvm::any_of(Span, [&](const RawToken &Token) {
        const ArrayRef<const NamedDecl *> Named = TU.Code.namedAt(Token.Loc);
        const auto *Variable =
            Named.empty() ? nullptr : dyn_cast<VarDecl>(Named.front());
        return Variable && !Variable->isLocalVarDeclOrParm() &&
               differs(Variable);
      });
  return Verdicts[Loc] = Does;
}

bool Sides::isParsedFor(Side Runs, const FunctionDecl *Function) {
  return (Runs == Side::Device) ==
             static_cast<bool>(TU.AST.getLangOpts().CUDAIsDevice) ||
         !differs(patternOf(Function));
}

} // namespace clang::cudatidy
