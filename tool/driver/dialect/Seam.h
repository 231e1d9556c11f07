// Steps into a library that has no hook, by way of the linker's --wrap.

#pragma once

/// Declares the function that the library means to call, and begins the one
/// that it calls instead. A method takes its object as the first parameter.
#define SEAM(Symbol, Result, Name, Parameters)                                 \
  Result Name##AsUsual Parameters asm("__real_" #Symbol);                      \
  Result Name Parameters asm("__wrap_" #Symbol);                               \
  Result Name Parameters
