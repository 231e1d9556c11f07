#include "checks/core/Check.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {
namespace {

/// Whether assigning to a temporary of a type can change nothing else.
bool isPlainValue(QualType Type, const Unit &TU) {
  if (Type.isNull() || Type->isReferenceType())
    return false;
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class)
    return Type->isScalarType();
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
      Instance && !TU.isUsers(Class->getLocation()))
    return llvm::is_contained({"pair", "tuple"}, nameOf(Class)) &&
           llvm::all_of(Instance->getTemplateArgs().asArray(),
                        [&](const TemplateArgument &Each) {
                          return llvm::all_of(
                              Each.getKind() == TemplateArgument::Pack
                                  ? Each.getPackAsArray()
                                  : ArrayRef(Each),
                              [&](const TemplateArgument &Part) {
                                return Part.getKind() ==
                                           TemplateArgument::Type &&
                                       isPlainValue(Part.getAsType(), TU);
                              });
                        });
  return Class->hasDefinition() && Class->getNumBases() == 0 &&
         Class->hasTrivialCopyAssignment() &&
         llvm::all_of(Class->lookup(
                          TU.AST.DeclarationNames.getCXXOperatorName(OO_Equal)),
                      [](const NamedDecl *Each) { return Each->isImplicit(); });
}

bool computesElements(QualType Iterator, const Unit &TU) {
  if (thrustInstance(Iterator, "counting_iterator") ||
      thrustInstance(Iterator, "constant_iterator"))
    return true;
  if (!thrustInstance(Iterator, "transform_iterator"))
    return false;
  const auto Members = membersNamed(Iterator, &TU.AST.Idents.get("reference"));
  const auto *Alias =
      Members.empty() ? nullptr : dyn_cast<TypedefNameDecl>(Members.front());
  return Alias && isPlainValue(Alias->getUnderlyingType(), TU);
}

class WriteToComputedIteratorCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All)
      for (const auto &[Index, Argument] : llvm::enumerate(Site.Arguments))
        // These two leave it to their function whether to write.
        if (Site.writes(Index) &&
            !llvm::is_contained({"for_each", "for_each_n"}, Site.Row->Name) &&
            computesElements(Argument->getType(), TU))
          report(Argument,
                 formatv("{0} writes through {1}, which only computes its "
                         "elements, so the writes are lost; "
                         "copy them to a vector first",
                         Site.name(), TU.quote(Argument)))
              .explains(Site.Node->getSourceRange());
  }
};

} // namespace

extern const Rule WriteToComputedIterator{
    "thrust-write-to-computed-iterator", Enabled::ByDefault, Fixes::None,
    "An algorithm writes through an iterator that has no memory behind it.",
    make<WriteToComputedIteratorCheck>};

} // namespace clang::cudatidy
