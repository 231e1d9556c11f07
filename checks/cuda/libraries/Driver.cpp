// The driver API's linear memory, streams and events. The end of a context
// releases what was made in it, so nothing here counts as lost.

#include "checks/cuda/libraries/Rows.h"

namespace clang::cudatidy {

std::vector<ApiFunction> driverRows() {
  using enum Effect;
  using enum Role;
  std::vector<ApiFunction> Rows = {
      {"cuMemAlloc", Allocate, {Result, Bytes}, Family::Device},
      {"cuMemAllocPitch", Allocate, {Result, Other, Width}, Family::Device},
      {"cuMemAllocAsync", Allocate, {Result, Bytes, Stream}, Family::Device},
      {"cuMemAllocFromPoolAsync",
       Allocate,
       {Result, Bytes, Other, Stream},
       Family::Device},
      {"cuMemAllocManaged", Allocate, {Result, Bytes}, Family::Managed},
      {"cuMemAllocHost", Allocate, {Result, Bytes}, Family::Pinned},
      {"cuMemHostAlloc", Allocate, {Result, Bytes}, Family::Pinned},
      {"cuMemFree", Free, {Freed}, Family::Device},
      {"cuMemFreeAsync", Free, {Freed, Stream}, Family::Device},
      {"cuMemFreeHost", Free, {Freed}, Family::Pinned},
      {"cuMemHostRegister", Register, {Pointer, Bytes}},
      {"cuMemHostUnregister", Unregister, {Pointer}},
      {"cuMemHostGetDevicePointer", Address, {Result, Pointer}},
      {"cuPointerGetAttribute", Query, {Other, Other, Pointer}},

      {"cuStreamCreate", CreateStream, {Handle, Flags}},
      {"cuStreamCreateWithPriority", CreateStream, {Handle, Flags}},
      {"cuStreamDestroy", Destroy, {Stream}},
      {"cuStreamSynchronize", Wait, {Stream}},
      {"cuStreamQuery", Poll, {Stream}},
      {"cuStreamWaitEvent", Follow, {Stream, Event}},
      {"cuStreamBeginCapture", BeginCapture, {Stream, Flags}},
      {"cuStreamEndCapture", EndCapture, {Stream, Handle}},
      {"cuStreamAddCallback", CallBack, {Stream, Other, Pointer}},
      {"cuLaunchHostFunc", CallBack, {Stream, Other, Pointer}},
      {"cuGraphLaunch", RunGraph, {Resource, Stream}},
      {"cuEventCreate", CreateEvent, {Handle}},
      {"cuEventDestroy", Destroy, {Event}},
      {"cuEventRecord", Record, {Event, Stream}},
      {"cuEventSynchronize", Wait, {Event}},
      {"cuEventQuery", Poll, {Event}},
      {"cuEventElapsedTime", Inert, {Other, Event, Event}},
  };
  auto AddWithAsync = [&](ApiFunction Row) {
    Rows.push_back(Row);
    Row.Name += "Async";
    Row.Roles.push_back(Stream);
    Rows.push_back(std::move(Row));
  };
  // An operand that is named for the host may also be on the device.
  auto AddCopy = [&](StringRef Suffix, SmallVector<Role, 2> OnDevice) {
    AddWithAsync({.Name = ("cuMemcpy" + Suffix).str(),
                  .Does = Copy,
                  .Roles = {Destination, Source, Bytes},
                  .OnDevice = std::move(OnDevice)});
  };
  AddCopy("", {});
  AddCopy("HtoD", {Destination});
  AddCopy("DtoH", {Source});
  AddCopy("DtoD", {Destination, Source});
  AddWithAsync(
      {"cuMemcpyPeer", Copy, {Destination, Other, Source, Other, Bytes}});
  AddWithAsync({"cuMemsetD8", Set, {Destination, Value, Bytes}});
  AddWithAsync(
      {"cuMemsetD2D8", Set, {Destination, Pitch, Value, Width, Height}});
  for (const int64_t Bits : {16, 32})
    AddWithAsync({.Name = "cuMemsetD" + std::to_string(Bits),
                  .Does = Set,
                  .Roles = {Destination, Value, Count},
                  .Unit = Bits / CHAR_BIT});
  return Rows;
}

} // namespace clang::cudatidy
