// What the units of a program tell each other. The program that runs the checks
// carries these, and knows nothing of what is in a body.

#pragma once

#include "checks/core/Archive.h"
#include "checks/core/Finding.h"

namespace clang::cudatidy {

class Unit;

/// A place in the code. Bodies name places by number, so that text can move
/// without changing them.
struct Spot {
  /// Its length reaches to the start of its last token.
  Location Where;
  /// For one in another unit: the export that has it, and its number there.
  std::string Unit;
  std::string Key;
  unsigned Index = 0;
};

struct Question {
  enum class About : uint8_t {
    /// A function that is declared here, and defined somewhere.
    Function,
    /// A pointer member or global that other units may set.
    Holder,
    /// An export of the unit in Scope.
    Export,
  };

  About Is = About::Function;
  std::string Key;
  /// As its definition spells them: the name, and its class or namespace.
  std::string Name;
  std::string Scope;
  /// The header that declares it, if one does.
  std::string Header;
  /// For a holder: the Kind that this unit stores in it, if it stores any, and
  /// a bit for each Kind that could make a difference here.
  std::optional<uint8_t> OwnKind;
  uint64_t Kinds = 0;

  auto operator<=>(const Question &) const = default;
};

struct Exported {
  std::string Key;
  std::string Body;
  /// Packed, as few are ever read. Those in the unit's own file have no path.
  std::string Spots;
  /// The other units that have some of the spots.
  std::vector<std::string> Lenders;
  /// Of all that a reader depends on, which positions are not.
  uint64_t Digest = 0;
  /// The positions, among its unit's questions, of those that it rests on.
  std::vector<unsigned> Asks;
  /// For a holder: stands for the memory that is stored in it. Zero is any.
  uint8_t Kind = 0;
};

/// An export with all its spots filled in. For a holder that no other unit sets
/// it is empty.
struct Answer {
  std::string Unit;
  std::string Body;
  std::vector<Spot> Spots;
};

CUDA_TIDY_FIELDS(Location, Path, Offset, Length, Line, Column)
CUDA_TIDY_FIELDS(Spot, Where, Unit, Key, Index)
CUDA_TIDY_FIELDS(Question, Is, Key, Name, Scope, Header, OwnKind, Kinds)
CUDA_TIDY_FIELDS(Exported, Key, Body, Spots, Lenders, Digest, Asks, Kind)

class OtherUnits {
public:
  virtual ~OtherUnits() = default;
  /// Each question is asked once.
  virtual std::optional<Answer> ask(const Question &Asked) = 0;
};

/// Defined by the layer that records summaries. Text, if given, gets them in
/// words.
std::vector<Exported> exportsOf(Unit &TU, bool WithFunctions,
                                std::string *Text);

} // namespace clang::cudatidy
