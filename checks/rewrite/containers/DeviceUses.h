// Rewrites the uses of a container in device code to its parts.
//
// This works on raw tokens, because Clang drops most statements that call a
// host container's members from a kernel.

#pragma once

#include "checks/rewrite/containers/Parts.h"

namespace clang::cudatidy {

class DeviceUses {
public:
  /// What the code does with one part.
  struct Usage {
    bool IsUsed = false;
    bool AsRows = false;
    bool AsFlat = false;
    bool NeedsSize = false;
    bool NeedsRowCount = false;
    bool MayWrite = false;
    bool Writes = false;

    /// Takes in what the tokens around an element do with it.
    void noteAccess(Unit &TU, TokenSpan Element);
    /// The values that stand in for a part that is used in this way.
    SmallVector<Part::Need> needsOf(const Part &Target) const;
  };

  DeviceUses(Editor &Edits, SmallVector<Part, 1> Parts)
      : Edits(Edits), Parts(std::move(Parts)), Usages(this->Parts.size()) {}

  /// Rewrites the expression that starts with Object, the tokens of a variable.
  /// Prefix goes before each part's name, such as "this->".
  void rewrite(TokenSpan Object, const FunctionDecl *Function,
               StringRef Prefix = "");
  /// Rewrites every use of a parameter or local in Span.
  void rewriteAll(const ValueDecl *Variable, TokenSpan Span,
                  const FunctionDecl *Function);

  /// States the conditions that the uses need. Call it after the last use.
  void finish();

  ArrayRef<Part> parts() const { return Parts; }
  ArrayRef<Usage> usages() const { return Usages; }
  bool writes() const {
    return llvm::any_of(Usages, [](const Usage &Each) { return Each.Writes; });
  }

private:
  /// An expression that is a vector, and what replaces it.
  struct Vector {
    TokenSpan Tokens;
    std::string Pointer;
    std::string Size;
  };

  void rewritePart(TokenSpan Use, const Part &Target, StringRef Prefix,
                   Usage &Seen);
  /// What replaces the item at some index of a vector of vectors.
  struct RowTable {
    std::string Pointers;
    std::string Sizes;
    std::string Count;

    Vector row(TokenSpan Tokens, StringRef Index) const;
  };

  bool rewriteRows(TokenSpan Use, const RowTable &Table, Usage &Seen);
  void rewriteVector(const Vector &Use, Usage &Seen);
  bool rewriteMemberCall(const Vector &Use, const RawToken *Member,
                         Usage &Seen);
  void deduceIteratorType(const RawToken *Initializer);
  bool rewriteRangeFor(const Vector &Use, Usage &Seen);
  /// Makes the range `for` over Range count up to Count. Bind gives the lines
  /// that start its body, from the loop's variable, the index and the body.
  bool
  countThrough(TokenSpan Range, StringRef Count,
               llvm::function_ref<SmallVector<std::string>(TokenSpan, StringRef,
                                                           TokenSpan)>
                   Bind);
  /// Rewrites the uses in Scope of Name, which stands for Target. Returns the
  /// line that declares its size, if they need one.
  std::optional<std::string> rewriteAliasUses(const RawToken *Name,
                                              TokenSpan Scope,
                                              const Vector &Target,
                                              Usage &Seen);
  bool rewriteAlias(const Vector &Use, Usage &Seen);
  void replace(TokenSpan Span, StringRef Text);
  void giveUp(TokenSpan Use);

  // DeviceHelpers.cpp
  /// The helper's parameter that Argument is given to, and the call's bracket.
  std::pair<const ParmVarDecl *, const RawToken *>
  receiverOf(TokenSpan Argument) const;
  bool rewriteHelperCall(const Vector &Use, Usage &Seen);
  bool passObjectOn(TokenSpan Object, StringRef Prefix);
  /// Changes the helper that takes Argument to take the parts in Given.
  bool passOn(TokenSpan Argument, ArrayRef<Part> Given,
              MutableArrayRef<Usage> Seen, StringRef Prefix);
  void rewriteHelper(const FunctionDecl *Callee, unsigned Index);
  bool unpackForHelper(const RawToken *Callee, const ParmVarDecl *Parameter,
                       const Usage &Seen);
  void settleOtherCallers();

  struct Helper {
    /// For each part of the parameter. Empty until the body has been read.
    SmallVector<Usage, 1> Seen;
    llvm::SmallPtrSet<const RawToken *, 4> Callers;
  };

  Editor &Edits;
  SmallVector<Part, 1> Parts;
  SmallVector<Usage, 1> Usages;
  const FunctionDecl *Current = nullptr;
  /// The indentation inside the loop whose body is being rewritten.
  std::string LoopIndent;

  /// Shared with the objects that rewrite the helpers' own parameters.
  using HelperMap = std::map<const ParmVarDecl *, Helper>;
  std::shared_ptr<HelperMap> Helpers = std::make_shared<HelperMap>();
};

} // namespace clang::cudatidy
