// The driver API's plain device memory.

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
      {"cuMemsetD8", Set, {Destination, Value, Bytes}},
      {"cuMemHostRegister", Register, {Pointer, Bytes}},
      {"cuPointerGetAttribute", Query, {Other, Other, Pointer}},
  };
}

} // namespace clang::cudatidy
