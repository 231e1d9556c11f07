// cuBLAS: its handle, its copies, and the vector routines that return nothing
// to the host.

#include "checks/cuda/libraries/Rows.h"

namespace clang::cudatidy {

std::vector<ApiFunction> cublasRows() {
  using enum Effect;
  using enum Role;
  return {
      {"cublasCreate", CreateContext, {Handle}},
      {"cublasSetStream", BindStream, {Context, Stream}},
      {"cublasSetAtomicsMode", Inert, {Context}},
      {"cublasSetMathMode", Inert, {Context}},
      {"cublasSetPointerMode", Inert, {Context}},

      {"cublasSetVector",
       Copy,
       {Count, Bytes, Source, Stride, Destination, Stride}},
      {"cublasGetVector",
       Copy,
       {Count, Bytes, Source, Stride, Destination, Stride}},
      {"cublasSetMatrix",
       Copy,
       {Other, Other, Other, Source, Other, Destination}},
      {"cublasGetMatrix",
       Copy,
       {Other, Other, Other, Source, Other, Destination}},

      {"cublasSaxpy",
       Compute,
       {Context, Count, Pointer, Source, Stride, Updated, Stride}},
      {"cublasDaxpy",
       Compute,
       {Context, Count, Pointer, Source, Stride, Updated, Stride}},
      {"cublasSscal", Compute, {Context, Count, Pointer, Updated, Stride}},
      {"cublasDscal", Compute, {Context, Count, Pointer, Updated, Stride}},
      {"cublasScopy",
       Compute,
       {Context, Count, Source, Stride, Destination, Stride}},
      {"cublasDcopy",
       Compute,
       {Context, Count, Source, Stride, Destination, Stride}},
  };
}

} // namespace clang::cudatidy
