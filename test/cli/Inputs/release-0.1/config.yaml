---
Checks:          cuda-byte-count,cuda-container-in-device-code,cuda-divergent-barrier,cuda-host-access-to-device-memory,cuda-host-pointer-in-kernel,cuda-host-this-capture,cuda-launch-config,cuda-memcpy-container,cuda-memcpy-direction,cuda-memory-leak,cuda-memset-value,cuda-mismatched-free,cuda-missing-sync,cuda-pointer-indirection,cuda-polymorphic-argument,cuda-shallow-copy,cuda-symbol-misuse,cuda-use-after-free,cuda-warp-mask,thrust-dangling-raw-pointer,thrust-device-reference-member,thrust-empty-vector-access,thrust-host-memory-in-device-algorithm,thrust-iterator-pointer-mismatch,thrust-mismatched-range,thrust-narrow-init-value,thrust-nested-device-vector,thrust-overlapping-ranges,thrust-proxy-in-varargs,thrust-raw-pointer-to-algorithm,thrust-static-device-vector,-thrust-nested-device-vector
WarningsAsErrors: 'cuda-*'
HeaderFileExtensions:
  - ''
  - h
  - hh
  - hpp
  - hxx
ImplementationFileExtensions:
  - c
  - cc
  - cpp
  - cxx
HeaderFilterRegex: '.*'
ExcludeHeaderFilterRegex: 'third_party/'
FormatStyle:     file
CheckOptions:
  cuda-tidy.CheckMacro: CHECK
  cuda-tidy.DeviceAllocators: grab
  cuda-tidy.Exclude: generated
  cuda-tidy.ManagedAllocators: share
  cuda-tidy.PageableMemoryAccess: 'false'
  cuda-tidy.PinnedAllocators: pin
ExtraArgs:
  - '-DUSE_GPU'
SystemHeaders:   false
...
