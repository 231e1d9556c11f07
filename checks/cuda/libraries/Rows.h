// What a library's functions do with each argument, as rows of data. Each
// library has a file in this folder, and a line in Rows.cpp.

#pragma once

#include "clang/AST/Decl.h"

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

/// What an argument is for. One that refers to memory is a pointer whatever its
/// type, so it may be an integer such as a CUdeviceptr.
enum class Role : uint8_t {
  /// Nothing that is tracked. If it points to a result, that becomes unknown.
  Other,
  Result,      ///< Where the address of new memory is stored.
  Pitched,     ///< The same for a cudaPitchedPtr.
  Freed,       ///< The memory to release.
  Destination, ///< Memory that is written.
  Source,      ///< Memory that is read.
  Updated,     ///< Memory that is read, and then written.
  /// A number that is read on the side that the Context says.
  Factor,
  /// Memory that is written on that side.
  Generated,
  /// A result that goes to that side. For the host, the call waits.
  Answer,
  Pointer, ///< Memory that is neither read nor written.
  Symbol,  ///< A __device__ or __constant__ variable.
  Offset,  ///< Where in the symbol the bytes start.
  /// A cudaMemcpy3DParms.
  Description,
  /// The host arrays of a batch, each with Count entries.
  Destinations,
  Sources,
  Sizes,

  // The extent of the memory.
  Bytes,  ///< The size of it all, or with a Count that of one element.
  Count,  ///< The number of elements. Without Bytes, their type gives the size.
  Stride, ///< The step between the elements of the argument before it.
  Width,  ///< The bytes in one row of a 2D region.
  Height,
  Pitch,  ///< The bytes between the rows of the argument before it.
  Points, ///< The length of a transform along one axis.
  Type,   ///< The cudaDataType of the argument before it.

  Value,
  Kind, ///< A cudaMemcpyKind.
  Stream,
  Event,
  Resource, ///< An array or a graph.
  Handle,   ///< Where a new stream, event, resource or context is stored.
  Context,  ///< A library's handle, which has the stream for its work.
  Flags,
};

enum class Effect : uint8_t {
  Allocate,
  Free,
  Copy,
  Set,
  /// Reads or writes its operands on the host, like memcpy.
  HostAccess,
  /// Queues work on its operands, on the stream of its Context.
  Compute,
  Register,
  Unregister,
  /// Goes on using its Pointer after it returns.
  Keep,
  /// Yields a device address for a symbol or for mapped memory.
  Address,
  CreateStream,
  CreateEvent,
  CreateResource,
  /// Makes a Context, whose stream is the default one, and whose side is the
  /// host or the device.
  CreateHostContext,
  CreateDeviceContext,
  /// Gives a Context another side.
  BindSide,
  /// Gives a Context another stream.
  BindStream,
  /// Ends a handle, but not the work on it.
  Destroy,
  /// Waits for a stream or an event, or with neither for the whole device.
  Wait,
  /// Tells whether that work is done, so the caller may wait by asking again.
  Poll,
  /// Makes the event follow the work in the stream.
  Record,
  /// Makes the stream follow the event.
  Follow,
  /// From here on, work goes into a graph and does not run.
  BeginCapture,
  EndCapture,
  /// Has the host run a function, with its Pointer, after a stream's work.
  CallBack,
  /// Queues work that is not known, which may follow any other.
  RunGraph,
  SelectDevice,
  /// Asks what kind of memory a pointer refers to.
  Query,
  /// Ends all the memory and handles of the device.
  Reset,
  /// Changes nothing that is tracked, and waits for nothing.
  Inert,
};

enum class Library : uint8_t {
  Configured,
  C,
  Runtime,
  Driver,
  Thrust,
  Cublas,
  Cufft,
  Curand,
};

/// The positions of the arguments that shape a column-major operand.
struct Matrix {
  int Operand;
  /// The step between its columns, or between the elements of a vector.
  int Leading;
  int Rows;
  int Columns;
  /// If that is other than CUBLAS_OP_N, Rows and Columns change places.
  int Transposed = -1;
  /// It is a vector with Rows elements.
  bool IsVector = false;
};

struct ApiFunction {
  using Effect = cudatidy::Effect;

  /// Without a suffix such as _v2 or _ptsz, which the headers add.
  std::string Name;
  Effect Does;
  /// One for each parameter. The last ones may be left out if they are inputs.
  SmallVector<Role, 8> Roles;
  Family Allocator = Family::None;
  /// For a call that makes a handle, the function that its owner must call.
  std::string Releaser;
  /// The operands of a copy that its name puts on the device.
  SmallVector<Role, 2> OnDevice;
  /// The size of an element, where no type shows it.
  int64_t Unit = 0;
  std::vector<Matrix> Matrices;
  Library Of = Library::Configured;

  /// The position of the argument with a role, or -1.
  int position(Role Wanted) const {
    const Role *Found = llvm::find(Roles, Wanted);
    return Found == Roles.end() ? -1 : static_cast<int>(Found - Roles.begin());
  }
  bool isCuda() const { return Of == Library::Runtime; }
};

std::vector<ApiFunction> cLibraryRows();
std::vector<ApiFunction> runtimeRows();
std::vector<ApiFunction> driverRows();
std::vector<ApiFunction> thrustRows();
std::vector<ApiFunction> cublasRows();
std::vector<ApiFunction> cufftRows();
std::vector<ApiFunction> curandRows();

/// The row of a call that makes a handle which its caller must release.
inline ApiFunction makerRow(std::string Name, Effect Does,
                            SmallVector<Role, 8> Roles, StringRef Releaser) {
  return {std::move(Name), Does, std::move(Roles), Family::None,
          Releaser.str()};
}

/// Without a suffix that the headers add.
StringRef documentedName(const FunctionDecl *Function);

/// The row of a function that some library declares, or null.
const ApiFunction *libraryRowOf(const FunctionDecl *Function);

/// Whether it is a function of the C library that has nothing to do with other
/// threads or the GPU.
bool isPlainCFunction(const FunctionDecl *Function);

} // namespace clang::cudatidy
