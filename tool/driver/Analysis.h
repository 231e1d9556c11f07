// Parses one file and runs the checks on it, in this process.

#pragma once

#include "tool/driver/Project.h"
#include "tool/driver/Result.h"
#include "tool/driver/SharedHeader.h"

namespace clang::cudatidy {

/// The texts that stand in for files on disk, by path.
using Overlay = std::map<std::string, std::string>;

/// With a shared header, returns nothing if the file must be parsed without it.
std::optional<FileResult> analyse(const Job &Task, const Overlay &Texts,
                                  Depth Parsed, const Sharing &Offer);

} // namespace clang::cudatidy
