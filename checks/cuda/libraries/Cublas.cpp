// cuBLAS: its handle, its copies, and its commonest routines.

#include "checks/cuda/libraries/Rows.h"

namespace clang::cudatidy {

namespace {
class Routines {
public:
  explicit Routines(std::vector<ApiFunction> &Rows) : Rows(Rows) {}

  /// Each letter is that of an element type, and takes the place of the `?`.
  void add(StringRef Name, StringRef Letters, const SmallVector<Role, 8> &Roles,
           const std::vector<Matrix> &Matrices = {}) {
    for (const char Letter : Letters) {
      Rows.push_back({.Name = Name.str(),
                      .Does = Effect::Compute,
                      .Roles = Roles,
                      .Matrices = Matrices});
      llvm::replace(Rows.back().Name, '?', Letter);
    }
  }

private:
  std::vector<ApiFunction> &Rows;
};
} // namespace

static void addVectorRoutines(Routines All) {
  using enum Role;
  All.add("cublas?axpy", "SDCZ",
          {Context, Count, Factor, Source, Stride, Updated, Stride});
  All.add("cublas?scal", "SDCZ", {Context, Count, Factor, Updated, Stride});
  All.add("cublas?copy", "SDCZ",
          {Context, Count, Source, Stride, Destination, Stride});
  All.add("cublas?swap", "SDCZ",
          {Context, Count, Updated, Stride, Updated, Stride});
  All.add("cublas?dot", "SD",
          {Context, Count, Source, Stride, Source, Stride, Answer});
  All.add("cublas?nrm2", "SD", {Context, Count, Source, Stride, Answer});
  All.add("cublas?asum", "SD", {Context, Count, Source, Stride, Answer});
  All.add("cublasI?amax", "sdcz", {Context, Count, Source, Stride, Answer});
  All.add("cublasI?amin", "sdcz", {Context, Count, Source, Stride, Answer});
}

/// A result counts as only written, since it is not read if its factor is zero.
static void addMatrixRoutines(Routines All) {
  using enum Role;
  All.add("cublas?gemv", "SDCZ",
          {Context, Other, Other, Other, Factor, Source, Other, Source, Other,
           Factor, Destination},
          {{5, 6, 2, 3}, {7, 8, 3, 2, 1, true}, {10, 11, 2, 3, 1, true}});
  All.add(
      "cublas?ger", "SD",
      {Context, Other, Other, Factor, Source, Other, Source, Other, Updated},
      {{4, 5, 1, 1, -1, true}, {6, 7, 2, 2, -1, true}, {8, 9, 1, 2}});
  All.add("cublas?syrk", "SDCZ",
          {Context, Other, Other, Other, Other, Factor, Source, Other, Factor,
           Destination},
          {{6, 7, 3, 4, 2}, {9, 10, 3, 3}});
  All.add("cublas?gemm", "SDCZH",
          {Context, Other, Other, Other, Other, Other, Factor, Source, Other,
           Source, Other, Factor, Destination},
          {{7, 8, 3, 5, 1}, {9, 10, 5, 4, 2}, {12, 13, 3, 4}});
  // Of a batch, only the first matrices are measured.
  All.add("cublas?gemmStridedBatched", "SDCZH",
          {Context, Other, Other, Other, Other, Other, Factor, Source, Other,
           Other, Source, Other, Other, Factor, Destination},
          {{7, 8, 3, 5, 1}, {10, 11, 5, 4, 2}, {14, 15, 3, 4}});
  All.add("cublas?emmEx", "G",
          {Context, Other, Other, Other, Other, Other, Factor, Source, Type,
           Other, Source, Type, Other, Factor, Destination, Type},
          {{7, 9, 3, 5, 1}, {10, 12, 5, 4, 2}, {14, 16, 3, 4}});
  All.add("cublas?emmStridedBatchedEx", "G",
          {Context, Other, Other, Other, Other, Other, Factor, Source, Type,
           Other, Other, Source, Type, Other, Other, Factor, Destination, Type},
          {{7, 9, 3, 5, 1}, {11, 13, 5, 4, 2}, {16, 18, 3, 4}});
}

std::vector<ApiFunction> cublasRows() {
  using enum Effect;
  using enum Role;
  std::vector<ApiFunction> Rows = {
      makerRow("cublasCreate", CreateHostContext, {Handle}, "cublasDestroy"),
      {"cublasDestroy", Destroy, {Context}},
      {"cublasSetStream", BindStream, {Context, Stream}},
      {"cublasSetPointerMode", BindSide, {Context, Flags}},
      {"cublasSetAtomicsMode", Inert, {Context}},
      {"cublasSetMathMode", Inert, {Context}},
  };
  for (const auto &[Verb, OnDevice] :
       {std::pair("Set", Destination), std::pair("Get", Source)}) {
    Rows.push_back(
        {.Name = std::string("cublas") + Verb + "Vector",
         .Does = Copy,
         .Roles = {Count, Bytes, Source, Stride, Destination, Stride},
         .OnDevice = {OnDevice}});
    Rows.push_back({.Name = std::string("cublas") + Verb + "Matrix",
                    .Does = Copy,
                    .Roles = {Other, Other, Bytes, Source, Other, Destination},
                    .OnDevice = {OnDevice},
                    .Matrices = {{3, 4, 0, 1}, {5, 6, 0, 1}}});
  }
  addVectorRoutines(Routines(Rows));
  addMatrixRoutines(Routines(Rows));
  return Rows;
}

} // namespace clang::cudatidy
