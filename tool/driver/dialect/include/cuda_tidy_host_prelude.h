// Read before a plain C++ file that nvcc compiles.

#pragma once
#pragma clang system_header

#include "dialect/nvcc_macros.h"
