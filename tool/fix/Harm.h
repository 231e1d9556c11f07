// Compares a file's results before and after some fixes, to see what they
// brought.

#pragma once

#include "tool/fix/Changes.h"

namespace clang::cudatidy {

/// Names a finding's fix in a way that survives other edits to its file. Made
/// holds the changes under which it was found.
std::string identityOf(const Finding &Found, const Changes &Made);

/// The same for its check and line, whatever the finding says.
std::string siteOf(const Finding &Found, const Changes &Made);

std::optional<std::string> newError(const FileResult &Before,
                                    const FileResult &After);

/// The findings of After, hidden ones included, that the original text did not
/// have. One that only moved, or that is worded anew, is not among them.
std::vector<const Finding *> newFindings(const FileResult &Original,
                                         const FileResult &After,
                                         const Changes &Made);

} // namespace clang::cudatidy
