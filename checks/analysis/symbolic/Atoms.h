// Makes atoms and owns them. The same operation on the same terms has the same
// result.

#pragma once

#include "checks/analysis/symbolic/Term.h"
#include <deque>
#include <map>

namespace clang::cudatidy {

class Atoms {
public:
  Term within(Interval Values);
  Term any() { return within({}); }
  Term count() { return within({0}); }

  Term product(const Term &Left, const Term &Right);
  /// Any arithmetic or comparison, over integers that do not overflow.
  Term apply(BinaryOperatorKind Is, const Term &Left, const Term &Right);
  /// A result of which only this is known: it is the same each time.
  Term opaque(BinaryOperatorKind Is, const Term &Left, const Term &Right) {
    return resultOf({Is, Left, Right});
  }
  /// Some function of two terms, such as any arithmetic on floating values.
  Term mix(const Term &Left, const Term &Right) {
    return resultOf({BO_Comma, Left, Right});
  }
  /// A term as a variable of some width holds it. One of 32 bits or more is
  /// taken to be wide enough, unless the term is a constant.
  Term convert(const Term &Number, Width Type);

  const std::deque<Atom> &all() const { return All; }
  /// The Id of the latest atom.
  unsigned latest() const { return All.size(); }

private:
  Term resultOf(Operation Made);

  std::deque<Atom> All;
  std::map<Operation, const Atom *> Results;
};

} // namespace clang::cudatidy
