#include "checks/cuda/types/Elements.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

std::optional<NumberFormat> formatOfDataType(int64_t Code) {
  static constexpr std::pair<int64_t, NumberFormat> Known[] = {
      {0, {"float", 4}}, {1, {"double", 8}},  {2, {"half", 2}},
      {4, {"float", 8}}, {5, {"double", 16}}, {14, {"bfloat16", 2}}};
  for (const auto &[Value, Format] : Known)
    if (Value == Code)
      return Format;
  return std::nullopt;
}

StringRef formatNameOf(QualType Type) {
  if (Type.isNull())
    return "";
  if (Type->isSpecificBuiltinType(BuiltinType::Float))
    return "float";
  if (Type->isSpecificBuiltinType(BuiltinType::Double))
    return "double";
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->getASTContext().getSourceManager().isInSystemHeader(
                    Class->getLocation()))
    return "";
  if (nameOf(Class) == "complex")
    return formatNameOf(
        typeArgument(dyn_cast<ClassTemplateSpecializationDecl>(Class), 0));
  return llvm::StringSwitch<StringRef>(nameOf(Class))
      .Case("float2", "float")
      .Case("double2", "double")
      .Cases({"__half", "Half"}, "half")
      .Cases({"__nv_bfloat16", "BFloat16"}, "bfloat16")
      .Default("");
}

} // namespace clang::cudatidy
