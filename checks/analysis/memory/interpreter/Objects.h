// The lives of objects: declarations, initialisers, temporaries, new and
// delete, and destructors.

#pragma once

#include "checks/analysis/memory/interpreter/Frame.h"

namespace clang::cudatidy {

class Objects : InterpreterPart {
public:
  using InterpreterPart::InterpreterPart;

  void declare(const VarDecl *Variable);
  void initialise(const Value &Place, QualType Type, const Expr *Init);
  void evalInto(const Value &Place, const Expr *Node);
  void initialiseList(const Value &Place, QualType Type,
                      ArrayRef<const Expr *> Items);
  /// The value of a class that is a scalar to the analysis.
  Value constructScalar(const CXXConstructExpr *Made);
  Value evalTemporary(const MaterializeTemporaryExpr *Temporary);
  Value evalNew(const CXXNewExpr *New);
  void evalDelete(const CXXDeleteExpr *Delete);
  void destroy(const Value &Place, QualType Type, const Stmt *At);
  /// The program ends here, and runs no destructors.
  void abandon(const Stmt *At);
  /// Ends the objects in a list after the first Keep, latest first.
  void unwind(const std::vector<Cleanup> &Live, size_t Keep, const Stmt *At);

private:
  void construct(const Value &Place, const CXXConstructExpr *Made);
  void destroyMembers(const Value &Place, const CXXRecordDecl *Class,
                      const Stmt *At);
};

} // namespace clang::cudatidy
