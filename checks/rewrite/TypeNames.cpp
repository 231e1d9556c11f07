#include "checks/rewrite/TypeNames.h"
#include "checks/cuda/Handles.h"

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

std::string dependentNameOf(QualType Type, const FunctionDecl *Function) {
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

std::string typeNameIn(Editor &Edits, QualType Type,
                       const FunctionDecl *Function, SourceLocation Near) {
  const std::string Name = dependentNameOf(Type, Function);
  return Name.empty() ? Edits.type(Type, Near) : Name;
}

} // namespace clang::cudatidy
