// One table of what the CUDA runtime's and the C library's memory functions do
// with each argument. A new function is a new row.

#pragma once

#include "checks/cuda/Calls.h"

namespace clang::cudatidy {

/// Who hands out a kind of memory, and so who must take it back.
enum class Family : uint8_t {
  None,
  Device,
  Managed,
  Pinned,
  Malloc,
  New,
  NewArray,
};

/// What an argument is for. The letters spell the rows of the table.
enum class Role : char {
  Other = '_',
  Result = 'A',      ///< Where the address of new memory is stored.
  Freed = 'F',       ///< The memory to release.
  Destination = 'D', ///< Memory that is written.
  Source = 'S',      ///< Memory that is read.
  Pointer = 'P',     ///< Memory that is neither read nor written.
  Symbol = 'Y',      ///< A __device__ or __constant__ variable.
  Offset = 'O',      ///< Where in the symbol the bytes start.
  Bytes = 'N',
  Width = 'W', ///< The bytes in one row of a 2D region.
  Count = 'C', ///< A number of elements, where Bytes is the size of one.
  Value = 'V',
  Kind = 'K', ///< A cudaMemcpyKind.
  Stream = 'Q',
  Event = 'E',
  Handle = 'H', ///< Where a new stream or event is stored.
  Flags = 'G',
};

struct ApiFunction {
  enum class Effect : uint8_t {
    Allocate,
    Free,
    Copy,
    Set,
    /// Reads or writes its operands on the host, like memcpy.
    HostAccess,
    Register,
    /// Yields a device address for a symbol or for mapped memory.
    Address,
    /// Makes a stream or an event.
    Create,
    /// Waits for a stream or an event, or with neither for the whole device.
    Wait,
    /// Makes the event follow the work in the stream.
    Record,
    /// Makes the stream follow the event.
    Follow,
    /// From here on, work goes into a graph and does not run.
    BeginCapture,
    EndCapture,
    /// Asks what kind of memory a pointer refers to.
    Query,
    /// Frees all memory.
    Reset,
    /// Takes pointers but changes nothing that is tracked.
    Inert,
  };

  std::string Name;
  Effect Does;
  /// One Role for each parameter.
  std::string Roles;
  Family Allocator = Family::None;

  /// The position of the argument with a role, or -1.
  int position(Role Wanted) const {
    return static_cast<int>(Roles.find(static_cast<char>(Wanted)));
  }
  bool isCuda() const { return StringRef(Name).starts_with("cuda"); }
};

struct ApiCall : Call {
  const ApiFunction *Api = nullptr;

  const Expr *operator[](Role Wanted) const {
    return argument(Api->position(Wanted));
  }
};

class RuntimeApi {
public:
  explicit RuntimeApi(Unit &TU);

  /// The row of a library function, or of an allocator that the configuration
  /// declares.
  const ApiFunction *find(const FunctionDecl *Function) const;

  /// The user's calls of such functions, and of their own thin wrappers that
  /// pass parameters straight on. A wrapper's row keeps the library's name.
  ArrayRef<ApiCall> calls() const { return Sites; }

private:
  void addConfiguredRows(StringRef Setting, ApiFunction::Effect Does,
                         Family Allocator);
  void addWrapper(const ApiCall &Inner);

  Unit &TU;
  llvm::StringMap<ApiFunction> Configured;
  std::map<const FunctionDecl *, ApiFunction> Wrappers;
  std::vector<ApiCall> Sites;
};

/// Which side a copy's kind puts an operand on. Empty if it does not say.
std::optional<bool> kindSaysDevice(const ApiCall &Copy, Role Operand,
                                   const ASTContext &AST);

/// The stream of a stream-ordered allocation, or null for any other call.
const Expr *streamOfAllocation(const Expr *Allocation, Unit &TU);

} // namespace clang::cudatidy
