// Read before every CUDA file, in place of the headers that nvcc includes.
//
// Clang's wrapper supplies most of CUDA, and the files in dialect/ add what
// only nvcc has. Nothing here is ever compiled to code, so declarations are
// enough. Every name of our own is a reserved one, out of reach of the user's
// macros.

#pragma once
#pragma clang system_header

#include "dialect/builtin_variables.h"

// Clang's texture header has a parameter called N, which builds often define.
#pragma push_macro("N")
#undef N
#define __CUDA_TIDY_IN_WRAPPER
#include <__clang_cuda_runtime_wrapper.h>
#undef __CUDA_TIDY_IN_WRAPPER
#pragma pop_macro("N")

// nvcc's own headers bring this in.
#include <assert.h>

#include "dialect/device_functions.h"
#include "dialect/host_functions.h"
#include "dialect/lambda_traits.h"

#include "dialect/compiler_macros.h"

// Clang drops the managed attribute, so the checks look for an annotation.
#undef __managed__
#define __managed__ __attribute__((device, annotate("cuda-tidy.managed")))
