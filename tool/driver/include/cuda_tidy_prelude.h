// Read before every CUDA file, in place of the headers that nvcc includes.

#pragma once
#pragma clang system_header

#include <__clang_cuda_runtime_wrapper.h>

// Clang drops the managed attribute, so the checks look for an annotation.
#undef __managed__
#define __managed__ __attribute__((device, annotate("cuda-tidy.managed")))
