// Unpacks the summary of a function, as a unit that calls it does.

#include "checks/analysis/summary/format/TermArchive.h"
#include "checks/analysis/summary/replay/Function.h"

using namespace clang;
using namespace clang::cudatidy;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  Atoms Terms;
  TermUnpacker In({Data, Size}, Terms);
  std::vector<summary::Node> Nodes;
  summary::Function Does;
  In.take(Nodes, Does);
  In.finish();
  return 0;
}
