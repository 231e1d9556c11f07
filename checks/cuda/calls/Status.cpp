#include "checks/cuda/calls/Status.h"
#include "clang/AST/StmtCXX.h"

namespace clang::cudatidy {

bool returnsStatus(const Call &Site) {
  const EnumDecl *Status = Site.Node->getType()->getAsEnumDecl();
  return nameOf(Status) == "cudaError" &&
         Status->getDeclContext()->getRedeclContext()->isTranslationUnit();
}

bool isLibraryStatus(QualType Type, const Unit &TU) {
  static constexpr StringRef Successes[] = {"cudaSuccess",
                                            "CUDA_SUCCESS",
                                            "CUBLAS_STATUS_SUCCESS",
                                            "CUDNN_STATUS_SUCCESS",
                                            "CUFFT_SUCCESS",
                                            "CURAND_STATUS_SUCCESS",
                                            "CUSOLVER_STATUS_SUCCESS",
                                            "CUSPARSE_STATUS_SUCCESS",
                                            "CUTENSOR_STATUS_SUCCESS",
                                            "CUPTI_SUCCESS",
                                            "NVJPEG_STATUS_SUCCESS",
                                            "NVML_SUCCESS",
                                            "NVRTC_SUCCESS",
                                            "ncclSuccess"};
  const EnumDecl *Enum = Type.isNull() ? nullptr : Type->getAsEnumDecl();
  return Enum && !TU.isUsers(Enum->getLocation()) &&
         !Enum->enumerators().empty() &&
         llvm::is_contained(Successes, nameOf(*Enum->enumerator_begin()));
}

bool asksForLastError(const Call &Site, const Unit &TU) {
  return llvm::is_contained({"cudaGetLastError", "cudaPeekAtLastError"},
                            nameOf(Site.Callee)) &&
         !TU.isUsers(Site.Callee->getLocation());
}

bool isDiscarded(const Expr *Value, const Unit &TU) {
  const Stmt *Parent = TU.Code.writtenParent(Value);
  auto Is = [&](const Stmt *Child) {
    const auto *Other = dyn_cast_or_null<Expr>(Child);
    return Other && asWritten(Other) == asWritten(Value);
  };
  if (!Parent)
    return false;
  if (const auto *Block = dyn_cast<CompoundStmt>(Parent))
    return !isa_and_nonnull<StmtExpr>(TU.Code.parent(Block)) ||
           !Is(Block->body_back());
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return !Is(If->getCond());
  if (const auto *For = dyn_cast<ForStmt>(Parent))
    return !Is(For->getCond());
  if (const auto *While = dyn_cast<WhileStmt>(Parent))
    return Is(While->getBody());
  if (const auto *Do = dyn_cast<DoStmt>(Parent))
    return Is(Do->getBody());
  if (const auto *Comma = dyn_cast<BinaryOperator>(Parent))
    return Comma->isCommaOp() &&
           (Is(Comma->getLHS()) || isDiscarded(Comma, TU));
  return isa<CXXForRangeStmt, SwitchCase, LabelStmt>(Parent);
}

} // namespace clang::cudatidy
