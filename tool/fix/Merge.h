// Joins the results of all files into one list of findings, each with a fix
// that is whole or with the reason why it has none.

#pragma once

#include "tool/driver/parse/Result.h"
#include "tool/driver/project/Project.h"
#include "tool/fix/UnseenUses.h"

namespace clang::cudatidy {

class Merger {
public:
  using Hider = std::function<bool(const Finding &, const Job &)>;

  Merger(const Project &Checked, Hider IsHidden)
      : Checked(Checked), IsHidden(std::move(IsHidden)) {}

  /// Takes one result for each job. The findings come in order of place, once
  /// each, without the hidden ones.
  std::vector<Finding> merge(ArrayRef<FileResult> Results);

private:
  /// The findings that share one fix, and the claims that make it up.
  struct Group {
    std::vector<Finding *> Members;
    std::vector<const Claim *> Claims;
  };

  void settle(const Group &Joined, ArrayRef<FileResult> Results);
  void keepInsideProject(Finding &Found) const;

  const Project &Checked;
  Hider IsHidden;
  UnseenUses Unseen{Checked};
};

/// Takes a finding's fix away, and says why.
void withdrawFix(Finding &Found, Note Why);

} // namespace clang::cudatidy
