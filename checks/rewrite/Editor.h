// Builds the edits of one fix, and holds it to the rules in docs/fixes.md.
// Whatever cannot be edited, or would not mean the same in its new place,
// declines the whole fix with a reason, so a rule need not check each step.

#pragma once

#include "checks/core/Claim.h"
#include "checks/core/Unit.h"

namespace clang::cudatidy {

using Pieces = std::vector<Claim::Piece>;

/// How closely a new line must stick to the code that it goes before.
enum class Timing : uint8_t {
  /// It runs if and only if that code does, with nothing in between.
  Exact,
  /// It does no harm if that code is then skipped.
  Early,
  /// Nor does it matter what else the statement does first.
  Loose,
};

class Editor {
public:
  Editor(Unit &TU, std::string Title);

  Unit &TU;
  Claim Share;

  /// The text of an expression that stays in its statement and runs once.
  /// Declines if a macro's body holds it.
  std::string keep(const Expr *Value);
  /// The text of one that is copied or moved. Also declines a side effect.
  std::string text(const Expr *Value);
  /// The same, in parentheses if a following `.member` or `[i]` needs them.
  std::string operand(const Expr *Value);
  /// The name by which the code at Near reaches a variable or member.
  std::string name(const ValueDecl *Variable, SourceLocation Near);
  /// The name of a global function of the library, past any of the user's own.
  std::string function(StringRef Name) const;
  /// A type that the edited code can name. Declines if there is none.
  std::string type(QualType Type, SourceLocation Near);

  Editor &replace(SourceRange Range, std::string Text, std::string When = "");
  /// Replaces Range with a comma-separated list.
  Editor &replace(SourceRange Range, Pieces Items);
  /// Exchanges two arguments of one call.
  Editor &swap(const Expr *Left, const Expr *Right);
  Editor &insertBefore(SourceRange Range, std::string Text);
  Editor &insertAfter(SourceRange Range, std::string Text,
                      std::string When = "");
  Editor &wrap(SourceRange Range, std::string Before, std::string After);

  /// One level of indentation, as the function around Node has it.
  std::string indentStep(const Stmt *Node) const;
  /// Adds lines around the statement that holds Node, and braces if it has no
  /// block of its own. When must hold whenever any of the lines is wanted.
  Editor &surround(const Stmt *Node, const Pieces &Before, const Pieces &After,
                   const std::string &When = "", Timing Needed = Timing::Exact);
  Editor &addLineBefore(const Stmt *Node, std::string Line,
                        Timing Needed = Timing::Exact);
  /// Removes a statement that only makes a call and checks its result.
  Editor &removeCallStatement(const Expr *Site, const std::string &When = "");
  Editor &removeDeclaration(const VarDecl *Variable);
  /// Moves a statement of one line to just before another. The caller sees to
  /// it that it means the same there.
  Editor &moveBefore(const Stmt *Moved, const Stmt *Place);
  /// Includes <Header> in the file of Near, unless it is there.
  Editor &include(SourceLocation Near, StringRef Header, std::string When = "");

  /// Base and Word joined in Base's style, made unique in the declaration
  /// Scope. The same Site always gets the same name.
  std::string freshName(StringRef Base, StringRef Word, const Decl *Scope,
                        SourceLocation Site);

  /// Makes this a fix of a declaration that other units may see too.
  void claim(const NamedDecl *Declaration);
  Editor &decline(SourceLocation Loc, std::string Reason,
                  std::string When = "");
  /// Makes this one fix for all the findings that name the same Node.
  Editor &groupAt(const Stmt *Node);
  /// Marks the fix as unsafe.
  Editor &guess(std::string When = "");
  void need(std::string Condition);

  Claim finish();

private:
  void declineShadowedNames();
  Editor &removeLines(TokenSpan Span, const std::string &When);
  void add(CharSourceRange Range, SourceLocation Near, Pieces Items,
           StringRef Separator, std::vector<Claim::Draft> &Into);
  void add(SourceLocation Begin, SourceLocation End, Pieces Items);

  /// Closing braces go after everything else that is inserted at their place.
  std::vector<Claim::Draft> Closers;
  /// The variables in the text that was taken, and the functions it came from.
  llvm::SmallSetVector<std::pair<const ValueDecl *, const FunctionDecl *>, 4>
      Quoted;
};

/// Whether an expression can take a postfix operator without parentheses.
bool isPostfixOperand(const Expr *Value);

/// Whether a container named Name may be resized or replaced within Span.
bool mayResize(TokenSpan Span, StringRef Name);

} // namespace clang::cudatidy
