// The plain values that stand in for a container in device code: a pointer and
// a size for a vector, and tables of those for a vector of vectors.
//
// A struct that holds containers has one part for each member. Every value
// comes under a condition, and DeviceUses.h decides which ones are needed.

#pragma once

#include "checks/cuda/types/Types.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {

struct Part {
  enum class Shape : uint8_t {
    Value,  ///< Holds no container, and is passed as it is.
    Vector, ///< A vector of plain elements.
    Rows,   ///< An array or vector of such vectors.
    /// A pointer to a vector. Its uses show whether one or several are meant.
    Pointer,
    Unsupported,
  };
  enum class Need : uint8_t {
    Any,
    Flat,
    Read,
    Write,
    Size,
    Table,
    ReadRows,
    WriteRows,
    RowSizes,
    RowCount,
  };

  MemberPath Members;
  QualType Type;
  Shape Form = Shape::Unsupported;
  /// The type of the innermost elements.
  QualType Element;
  std::string Name;
  std::string SizeName;
  std::string RowSizesName;
  std::string RowCountName;
  /// Tells its conditions from those of other variables in the same fix.
  std::string Scope;

  std::string when(Need Wanted) const;
};

/// The parts of a variable of type Type, to be declared in Scope. With
/// KeepName, a variable that is itself the container gives the pointer its
/// name.
SmallVector<Part, 1> partsOf(Editor &Edits, QualType Type, StringRef Name,
                             const Decl *Scope, SourceLocation Site,
                             bool KeepName);

/// The declarations of a part's values, such as `const float *xs`.
Pieces declarationsOf(Editor &Edits, const Part &Target, SourceLocation Near);

/// A host object that a part's values are taken from.
struct Source {
  /// An expression that can take a postfix operator.
  std::string Text;
  QualType Type;
  /// The code before which any temporary vectors go.
  const Expr *Site;
  /// Whether the device has written its results when Site's statement ends, or
  /// will have before a copy on the default stream.
  bool CanCopyBack = true;
  /// The length of an array that Text only points to.
  std::string Length;

  Source member(const MemberPath &Members, StringRef Access = ".") const;
};

/// Device code that had a copy of a vector gets the vector itself. That is a
/// guess if the launch, or the user of the function object Site, also writes
/// it.
void guessIfAliased(Editor &Edits, const ValueDecl *Vector, const Expr *Site);

/// The object that an argument is. Declines a temporary, which would die.
Source sourceOf(Editor &Edits, const Expr *Value, const Expr *Site);

/// The expressions for a part's values, in the order of declarationsOf().
/// Host data is copied to the device first, and back if it is written.
Pieces valuesOf(Editor &Edits, const Part &Target, const Source &From);

/// Copies a host vector, array or variable to a new device vector, and returns
/// that one's name.
std::string stageOnDevice(Editor &Edits, const Part &Target,
                          const Source &From);

/// The raw pointer to the elements of the vector that Object spells.
std::string rawPointerTo(StringRef Object, const Container &Vector,
                         StringRef Access = ".");

} // namespace clang::cudatidy
