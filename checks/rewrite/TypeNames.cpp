#include "checks/rewrite/TypeNames.h"
#include "checks/cuda/types/Handles.h"
#include "checks/rewrite/Scopes.h"
#include "clang/AST/QualTypeNames.h"

namespace clang::cudatidy {

using Bindings = SmallVector<std::pair<StringRef, QualType>>;

static void addBindings(const TemplateParameterList *Parameters,
                        const TemplateArgumentList &Arguments,
                        Bindings &Bound) {
  for (const auto &[Parameter, Argument] :
       llvm::zip(*Parameters, Arguments.asArray()))
    if (Argument.getKind() == TemplateArgument::Type &&
        !Parameter->isImplicit() && !nameOf(Parameter).empty())
      Bound.emplace_back(nameOf(Parameter), Argument.getAsType());
}

/// The type by way of a template parameter of Function or of its class, such as
/// `T` or `typename Vector::value_type`. Empty if none leads to it.
static std::string dependentNameOf(QualType Type,
                                   const FunctionDecl *Function) {
  Bindings Bound;
  for (const DeclContext *Scope = Function; Scope; Scope = Scope->getParent()) {
    if (const auto *Instance = dyn_cast<FunctionDecl>(Scope);
        Instance && Instance->getPrimaryTemplate() &&
        Instance->isTemplateInstantiation())
      addBindings(Instance->getPrimaryTemplate()->getTemplateParameters(),
                  *Instance->getTemplateSpecializationArgs(), Bound);
    else if (const auto *Class =
                 dyn_cast<ClassTemplateSpecializationDecl>(Scope);
             Class &&
             isa_and_present<ClassTemplateDecl *>(Class->getInstantiatedFrom()))
      addBindings(Class->getSpecializedTemplate()->getTemplateParameters(),
                  Class->getTemplateArgs(), Bound);
  }
  for (const auto &[Name, Argument] : Bound)
    if (ASTContext::hasSameType(Argument, Type))
      return Name.str();
  for (const auto &[Name, Argument] : Bound)
    if (const QualType Value = valueTypeOf(Argument);
        Argument->isRecordType() && !Value.isNull() &&
        ASTContext::hasSameType(Value, Type))
      return formatv("typename {0}::value_type", Name);
  return "";
}

namespace {
/// Looks for a type among the declarations that some code names.
struct Spelling {
  Unit &TU;
  QualType Wanted;
  const FunctionDecl *Function;

  std::string in(TokenSpan Code, unsigned Depth = 0) const {
    constexpr unsigned Deepest = 4;
    for (const RawToken *At = Code.Last;
         At && At >= Code.First && Depth < Deepest; --At) {
      if (At->is("]") && At->Partner)
        At = At->Partner;
      const DeclaratorDecl *Named = declaredAt(At);
      // A number beside a pointer is an offset, whatever its type.
      if (!Named || !Named->getTypeSourceInfo() ||
          (Named->getType()->isArithmeticType() && Code.First != Code.Last))
        continue;
      const auto *Variable = dyn_cast<VarDecl>(Named);
      std::string Name =
          Variable && Variable->hasInit() &&
                  Variable->getType()->getContainedAutoType()
              ? in(TU.Raw.in(Variable->getInit()->getSourceRange()), Depth + 1)
              : in(Named->getTypeSourceInfo()->getTypeLoc(), Named);
      if (!Name.empty())
        return Name;
    }
    return "";
  }

  const DeclaratorDecl *declaredAt(const RawToken *Token) const {
    const ArrayRef<const NamedDecl *> Known = TU.Code.namedAt(Token->Loc);
    if (Known.empty())
      return Token->isWord() && !Token->isQualified()
                 ? TU.get<Scopes>().localNamed(Token->Text, Token->Loc)
                 : nullptr;
    // Each instance of a template has its own.
    const auto *Own = llvm::find_if(
        Known, [&](const NamedDecl *Each) { return isInSight(Each); });
    const NamedDecl *Named = Own == Known.end() ? Known.front() : *Own;
    return TU.isUsers(Named->getLocation()) ? dyn_cast<DeclaratorDecl>(Named)
                                            : nullptr;
  }

  bool isInSight(const Decl *Owner) const {
    return Function &&
           Owner->getDeclContext()->getRedeclContext()->Encloses(Function);
  }

  std::string in(TypeLoc Loc, const Decl *Owner) const {
    for (; Loc; Loc = Loc.getNextTypeLoc()) {
      if (ASTContext::hasSameType(Loc.getType(), Wanted))
        return nameAt(Loc, Owner);
      if (const auto Alias = Loc.getAs<TypedefTypeLoc>();
          Alias && TU.isUsers(Alias.getDecl()->getLocation()))
        return in(Alias.getDecl()->getTypeSourceInfo()->getTypeLoc(),
                  Alias.getDecl());
      if (const auto Template = Loc.getAs<TemplateSpecializationTypeLoc>();
          Template && Template.getNumArgs() > 0 &&
          Template.getArgLoc(0).getArgument().getKind() ==
              TemplateArgument::Type)
        return in(Template.getArgLoc(0).getTypeSourceInfo()->getTypeLoc(),
                  Owner);
    }
    return "";
  }

  std::string nameAt(TypeLoc Loc, const Decl *Owner) const {
    const StringRef Text = TU.text(Loc.getSourceRange());
    if (Loc.getBeginLoc().isMacroID())
      return Text.str();
    if (Loc.getAs<BuiltinTypeLoc>())
      return TU.spell(Loc.getType());
    if (isInSight(Owner) && !Loc.getAs<DecltypeTypeLoc>() &&
        Loc.getNextTypeLoc().isNull())
      return Text.str();
    const auto Alias = Loc.getAs<TypedefTypeLoc>();
    return Alias && Alias.getDecl()->getDeclContext()->isFileContext()
               ? TU.spell(
                     TypeName::getFullyQualifiedType(Loc.getType(), TU.AST))
               : "";
  }
};
} // namespace

std::string typeNameIn(Editor &Edits, QualType Type,
                       const FunctionDecl *Function, TokenSpan From) {
  std::string Name = Spelling{Edits.TU, Type, Function}.in(From);
  if (Name.empty())
    Name = dependentNameOf(Type, Function);
  return Name.empty()
             ? Edits.type(Type, From ? From.First->Loc : SourceLocation())
             : Name;
}

std::string typeNameIn(Editor &Edits, QualType Type, const Expr *From) {
  return typeNameIn(Edits, Type, Edits.TU.Code.function(From),
                    Edits.TU.Raw.in(From->getSourceRange()));
}

} // namespace clang::cudatidy
