// The ways in which device code comes to use pageable host memory. Each has a
// check of its own.

#pragma once

#include "checks/analysis/memory/facts/Facts.h"

namespace clang::cudatidy {

enum class Carrier : uint8_t {
  /// The access is no fault, or it is one that another check is about: an
  /// algorithm's iterator, a container, a captured `this`.
  None,
  /// A kernel's argument, or a capture of a lambda.
  Pointer,
  /// A member of a struct, or an entry of a table.
  Structure,
};

/// The class of an object that the first function of a run is given, if it may
/// be judged to be on the host with no caller in sight.
const CXXRecordDecl *givenClassOf(const Memory &Target);

/// What carries a host address to the device code that makes an access.
Carrier carrierOf(const Access &Use, Unit &TU);

} // namespace clang::cudatidy
