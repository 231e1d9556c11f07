// The C library's functions that allocate, free, read or write memory.

#include "checks/cuda/libraries/Rows.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

namespace clang::cudatidy {

std::vector<ApiFunction> cLibraryRows() {
  using enum Effect;
  using enum Role;
  return {
      {"malloc", Allocate, {Bytes}, Family::Malloc},
      {"calloc", Allocate, {Count, Bytes}, Family::Malloc},
      {"aligned_alloc", Allocate, {Other, Bytes}, Family::Malloc},
      {"posix_memalign", Allocate, {Result, Other, Bytes}, Family::Malloc},
      {"free", Free, {Freed}, Family::Malloc},
      {"memcpy", HostAccess, {Destination, Source, Bytes}},
      {"memmove", HostAccess, {Destination, Source, Bytes}},
      {"memset", HostAccess, {Destination, Value, Bytes}},
      {"memcmp", HostAccess, {Source, Source, Bytes}},
      {"strcpy", HostAccess, {Destination, Source}},
      {"strncpy", HostAccess, {Destination, Source, Bytes}},
      {"strcmp", HostAccess, {Source, Source}},
      {"strlen", HostAccess, {Source}},
      {"puts", HostAccess, {Source}},
      {"qsort", HostAccess, {Destination, Count, Bytes}},
      {"fread", HostAccess, {Destination, Bytes, Count}},
      {"fwrite", HostAccess, {Source, Bytes, Count}},

      {"setbuf", Keep, {Other, Pointer}},
      {"setbuffer", Keep, {Other, Pointer}},
      {"setvbuf", Keep, {Other, Pointer}},
      {"putenv", Keep, {Pointer}},
  };
}

bool isPlainCFunction(const FunctionDecl *Function) {
  static constexpr StringRef Headers[] = {
      "ctype.h",    "errno.h", "fcntl.h", "math.h",   "mathcalls.h",
      "resource.h", "stat.h",  "stdio.h", "stdlib.h", "string.h",
      "strings.h",  "time.h",  "times.h", "unistd.h"};
  const SourceManager &Sources = Function->getASTContext().getSourceManager();
  return Function->isExternC() &&
         llvm::any_of(Function->redecls(), [&](const FunctionDecl *Each) {
           return llvm::is_contained(
               Headers, llvm::sys::path::filename(Sources.getFilename(
                            Sources.getExpansionLoc(Each->getLocation()))));
         });
}

} // namespace clang::cudatidy
