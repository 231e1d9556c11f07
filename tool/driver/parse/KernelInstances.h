// Code that turns sizes and flags into template arguments has hundreds of
// instances of one long kernel. Making them takes most of its parse, and the
// analysis has time for only some. So each template has a budget.

#pragma once

#include "tool/driver/parse/Compiler.h"
#include "llvm/ADT/DenseMap.h"

namespace clang::cudatidy {

class KernelInstances : public SkipsSystemBodies {
public:
  explicit KernelInstances(CompilerInstance &Instance) : Instance(Instance) {}

  /// Makes those that were over budget too, for the sake of their errors.
  void makeAll() { make(UINT64_MAX); }

private:
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Wanted) override;
  bool HandleTopLevelDecl(DeclGroupRef Made) override;
  void HandleTranslationUnit(ASTContext &) override;
  void make(uint64_t NodesPerTemplate);

  struct Tally {
    unsigned Instances = 0;
    uint64_t Nodes = 0;
  };

  CompilerInstance &Instance;
  /// Taken from Clang's queue, in the order in which they were asked for.
  std::vector<FunctionDecl *> Held;
  /// How many of those Clang no longer expects a definition for.
  size_t Excused = 0;
  llvm::DenseMap<SourceLocation, Tally> Templates;
  /// The place of the template that is paying for what is being made.
  SourceLocation Payer;
};

} // namespace clang::cudatidy
