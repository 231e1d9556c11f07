// What a thread's own variables hold at one point of the lowering.

#pragma once

#include "checks/analysis/kernel/model/Model.h"

namespace clang::cudatidy::kernel {

/// A number or a pointer. An lvalue is its address, and so is a struct.
struct Value {
  /// A pointer that cannot be followed is a number.
  enum class Kind : uint8_t { Number, Local, Memory };

  Value(Term Number = 0) : Number(std::move(Number)) {}
  Value(Kind Is, unsigned Target, Term Offset = 0)
      : Is(Is), Target(Target), Number(std::move(Offset)) {}

  Kind Is = Kind::Number;
  /// An object or a buffer.
  unsigned Target = 0;
  /// For a pointer, the offset in bytes.
  Term Number;

  Value plus(const Term &Bytes) const { return {Is, Target, Number + Bytes}; }
  bool isBeside(const Value &Other) const {
    return Is == Other.Is && Target == Other.Target;
  }
  bool operator==(const Value &) const = default;
};

struct Object {
  struct Cell {
    Value Held;
    int64_t Bytes;
  };

  std::map<int64_t, Cell> Cells;
  /// What the other bytes are a function of. Nothing if they were never set.
  std::optional<Term> Rest;
};

/// Copies share their objects until one of them changes.
class Locals {
public:
  /// Objects are numbered in the order in which they are added.
  void add(unsigned Id);
  void dropFrom(unsigned Id);
  /// Null for one that has ended.
  const Object *find(unsigned Id) const;
  Object *change(unsigned Id);
  auto ids() const { return llvm::make_first_range(All); }

  Value read(const Value &Address, int64_t Bytes, Model &Kernel) const;
  void write(const Value &Address, int64_t Bytes, const Value &Held,
             Model &Kernel);
  /// Sets some bytes to a function of Source.
  void fill(const Value &Address, int64_t Bytes, const Term &Source,
            Model &Kernel);
  /// A number that depends on all that an object holds.
  Term digest(unsigned Id, Model &Kernel) const;

private:
  std::vector<std::pair<unsigned, std::shared_ptr<Object>>> All;
};

} // namespace clang::cudatidy::kernel
