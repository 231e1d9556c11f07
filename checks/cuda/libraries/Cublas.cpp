// cuBLAS: its handle, its copies, and its commonest routines.

#include "checks/cuda/libraries/Rows.h"

namespace clang::cudatidy {

std::vector<ApiFunction> cublasRows() {
  using enum Effect;
  using enum Role;
  std::vector<ApiFunction> Rows = {
      {"cublasCreate", CreateContext, {Handle}},
      {"cublasDestroy", Destroy, {Context}},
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

      {"cublasGemmEx",
       Compute,
       {Context, Other, Other, Other, Other, Other, Pointer, Source, Other,
        Other, Source, Other, Other, Pointer, Destination}},
  };
  // Each letter is that of an element type, and takes the place of the `?`.
  auto Add = [&](StringRef Name, StringRef Letters,
                 const SmallVector<Role, 8> &Roles) {
    for (const char Letter : Letters) {
      Rows.push_back({Name.str(), Compute, Roles});
      Rows.back().Name[Name.find('?')] = Letter;
    }
  };
  Add("cublas?axpy", "SDCZ",
      {Context, Count, Pointer, Source, Stride, Updated, Stride});
  Add("cublas?scal", "SDCZ", {Context, Count, Pointer, Updated, Stride});
  Add("cublas?copy", "SDCZ",
      {Context, Count, Source, Stride, Destination, Stride});
  Add("cublas?swap", "SDCZ",
      {Context, Count, Updated, Stride, Updated, Stride});
  Add("cublas?dot", "SD",
      {Context, Count, Source, Stride, Source, Stride, Answer});
  Add("cublas?nrm2", "SD", {Context, Count, Source, Stride, Answer});
  Add("cublas?asum", "SD", {Context, Count, Source, Stride, Answer});
  Add("cublasI?amax", "sdcz", {Context, Count, Source, Stride, Answer});
  Add("cublasI?amin", "sdcz", {Context, Count, Source, Stride, Answer});
  // A result is not read if its factor is zero.
  Add("cublas?gemv", "SDCZ",
      {Context, Other, Other, Other, Pointer, Source, Other, Source, Other,
       Pointer, Destination});
  Add("cublas?gemm", "SDCZH",
      {Context, Other, Other, Other, Other, Other, Pointer, Source, Other,
       Source, Other, Pointer, Destination});
  Add("cublas?gemmStridedBatched", "SDCZH",
      {Context, Other, Other, Other, Other, Other, Pointer, Source, Other,
       Other, Source, Other, Other, Pointer, Destination});
  return Rows;
}

} // namespace clang::cudatidy
