// The built-in variables and functions through which the threads of a block
// tell themselves apart and wait for each other.

#pragma once

#include "checks/cuda/calls/Calls.h"

namespace clang::cudatidy {

constexpr unsigned WarpSize = 32;
constexpr unsigned LargestBlock = 1024;

/// Such as `threadIdx.x`.
struct Coordinate {
  enum class Of : uint8_t { Thread, Block, BlockSize, GridSize };

  Of Is;
  unsigned Axis;
};

std::optional<Coordinate> coordinateOf(const Expr *Value);
/// Which of the built-in variables an object is.
std::optional<Coordinate::Of> coordinatesIn(const Expr *Object);

enum class Intrinsic : uint8_t {
  None,
  /// Waits for the whole block.
  Barrier,
  /// Waits for the lanes that its first argument names.
  MaskedWarp,
  Atomic,
};

Intrinsic intrinsicOf(const Call &Site, const Unit &TU);

bool isSharedVariable(const ValueDecl *Variable);

/// The most threads that the kernel's __launch_bounds__ allow.
std::optional<int64_t> launchBoundOf(const FunctionDecl *Kernel,
                                     const Unit &TU);

} // namespace clang::cudatidy
