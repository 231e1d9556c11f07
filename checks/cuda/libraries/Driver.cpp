// The driver API's linear memory, streams and events.

#include "checks/cuda/libraries/Rows.h"

namespace clang::cudatidy {

std::vector<ApiFunction> driverRows() {
  using enum Effect;
  using enum Role;
  return {
      {"cuMemAlloc", Allocate, {Result, Bytes}, Family::Device},
      {"cuMemFree", Free, {Freed}, Family::Device},
      {"cuMemcpyHtoD", Copy, {Destination, Source, Bytes}},
      {"cuMemcpyDtoH", Copy, {Destination, Source, Bytes}},
      {"cuMemcpyDtoD", Copy, {Destination, Source, Bytes}},
      {"cuMemcpyHtoDAsync", Copy, {Destination, Source, Bytes, Stream}},
      {"cuMemcpyDtoHAsync", Copy, {Destination, Source, Bytes, Stream}},
      {"cuMemcpyDtoDAsync", Copy, {Destination, Source, Bytes, Stream}},
      {"cuMemsetD8", Set, {Destination, Value, Bytes}},
      {"cuMemsetD8Async", Set, {Destination, Value, Bytes, Stream}},
      {"cuStreamCreate", CreateStream, {Handle, Flags}},
      {"cuStreamDestroy", Destroy, {Stream}},
      {"cuStreamSynchronize", Wait, {Stream}},
      {"cuStreamWaitEvent", Follow, {Stream, Event}},
      {"cuEventCreate", CreateEvent, {Handle}},
      {"cuEventDestroy", Destroy, {Event}},
      {"cuEventRecord", Record, {Event, Stream}},
      {"cuEventSynchronize", Wait, {Event}},
      {"cuMemHostRegister", Register, {Pointer, Bytes}},
      {"cuPointerGetAttribute", Query, {Other, Other, Pointer}},
  };
}

} // namespace clang::cudatidy
