#include "tool/driver/dialect/Waivers.h"
#include "tool/driver/command/BuildFlags.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::cudatidy {

bool isDeviceOnly(const Sema &Clang) {
  for (const DeclContext *Scope = Clang.CurContext; Scope;
       Scope = Scope->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope);
        Function && (Function->hasAttr<CUDAGlobalAttr>() ||
                     (Function->hasAttr<CUDADeviceAttr>() &&
                      !Function->hasAttr<CUDAHostAttr>())))
      return true;
  return false;
}

/// The line of a file that Loc comes from, without its indent.
static StringRef lineAt(SourceLocation Loc, const SourceManager &Sources) {
  const auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Loc));
  const StringRef Text = Sources.getBufferData(File);
  return Text.slice(Text.rfind('\n', Offset) + 1, Text.find('\n', Offset))
      .ltrim();
}

static bool isUnrollPragma(StringRef Line) {
  return llvm::all_of(std::array{"#", "pragma", "unroll"}, [&](StringRef Word) {
    Line = Line.ltrim();
    return Line.consume_front(Word);
  });
}

/// What GCC accepts, with or without nvcc.
static bool isGnuExtension(unsigned ID) {
  return ID == diag::err_variable_object_no_init;
}

/// What nvcc's front end accepts, and GCC only with -fpermissive.
static bool isLaxCpp(unsigned ID) {
  return llvm::is_contained<unsigned>(
      {diag::err_found_in_dependent_base, diag::err_found_later_in_class,
       diag::err_member_extra_qualification,
       diag::err_missing_dependent_template_keyword,
       diag::err_not_found_by_two_phase_lookup,
       diag::err_switch_into_protected_scope, diag::err_template_param_shadow,
       diag::err_typecheck_ordered_comparison_of_pointer_and_zero},
      ID);
}

/// What only Clang's CUDA forbids.
static bool isClangsOwnRule(const Diagnostic &Error, const Sema &Clang) {
  auto Line = [&] { return lineAt(Error.getLocation(), Clang.SourceMgr); };
  switch (Error.getID()) {
  case diag::err_c99_array_usage_cxx:
  case diag::err_cluster_attr_not_supported:
  case diag::err_pragma_loop_compatibility:
  case diag::err_pragma_loop_invalid_argument_type:
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::err_variadic_device_fn:
    return true;
  case diag::err_cuda_nonstatic_constdev:
    return Line().contains("__shared__");
  case diag::err_expected_expression:
  case diag::err_requires_positive_value:
    return isUnrollPragma(Line());
  default:
    return false;
  }
}

bool isWaived(const Diagnostic &Error, Sema &Clang) {
  if (Error.getLocation().isInvalid())
    return false;
  if (isLaxCpp(Error.getID()))
    return isDeviceOnly(Clang) || Clang.PP.isMacroDefined(PermissiveMacro);
  return isGnuExtension(Error.getID()) ||
         (Clang.getLangOpts().CUDA && isClangsOwnRule(Error, Clang));
}

} // namespace clang::cudatidy
