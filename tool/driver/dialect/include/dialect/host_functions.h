// What nvcc lets host code use with no #include, and Clang keeps for the device
// or leaves out.

#pragma once

#include <ctype.h>
#include <math.h>
#include <time.h>

#define __CUDA_TIDY_PAIR(__result, __left, __right)                            \
  __result min(__left, __right);                                               \
  __result max(__left, __right);
#define __CUDA_TIDY_MIXED(__result, __other)                                   \
  __CUDA_TIDY_PAIR(__other, __other, __other)                                  \
  __CUDA_TIDY_PAIR(__result, __result, __result)                               \
  __CUDA_TIDY_PAIR(__result, __result, __other)                                \
  __CUDA_TIDY_PAIR(__result, __other, __result)
__CUDA_TIDY_MIXED(unsigned int, int)
__CUDA_TIDY_MIXED(unsigned long, long)
__CUDA_TIDY_MIXED(unsigned long long, long long)
__CUDA_TIDY_MIXED(double, float)
#undef __CUDA_TIDY_MIXED
#undef __CUDA_TIDY_PAIR

unsigned int umin(unsigned int, unsigned int);
unsigned int umax(unsigned int, unsigned int);
long long llmin(long long, long long);
long long llmax(long long, long long);
unsigned long long ullmin(unsigned long long, unsigned long long);
unsigned long long ullmax(unsigned long long, unsigned long long);

float erfinv(float);
float exp10(float);
void sincos(float, float *, float *);

unsigned short __nv_bswap16(unsigned short);
unsigned int __nv_bswap32(unsigned int);
unsigned long long __nv_bswap64(unsigned long long);

// The DPX functions, each for words and for pairs of half words.
#define __CUDA_TIDY_SIGNED(__name, __suffix, __arguments)                      \
  int __name##_s32##__suffix(__arguments(int));                                \
  unsigned int __name##_s16x2##__suffix(__arguments(unsigned int));
#define __CUDA_TIDY_TWO(__type) __type, __type
#define __CUDA_TIDY_THREE(__type) __type, __type, __type
#define __CUDA_TIDY_TERNARY(__name)                                            \
  __CUDA_TIDY_SIGNED(__name, , __CUDA_TIDY_THREE)                              \
  __CUDA_TIDY_SIGNED(__name, _relu, __CUDA_TIDY_THREE)                         \
  unsigned int __name##_u32(__CUDA_TIDY_THREE(unsigned int));                  \
  unsigned int __name##_u16x2(__CUDA_TIDY_THREE(unsigned int));
#define __CUDA_TIDY_DPX(__op)                                                  \
  __CUDA_TIDY_SIGNED(__vi##__op, _relu, __CUDA_TIDY_TWO)                       \
  __CUDA_TIDY_TERNARY(__vi##__op##3)                                           \
  __CUDA_TIDY_TERNARY(__viadd##__op)                                           \
  int __vib##__op##_s32(int, int, bool *);                                     \
  unsigned int __vib##__op##_u32(unsigned int, unsigned int, bool *);          \
  unsigned int __vib##__op##_s16x2(unsigned int, unsigned int, bool *,         \
                                   bool *);                                    \
  unsigned int __vib##__op##_u16x2(unsigned int, unsigned int, bool *, bool *);
__CUDA_TIDY_DPX(min)
__CUDA_TIDY_DPX(max)
#undef __CUDA_TIDY_DPX
#undef __CUDA_TIDY_TERNARY
#undef __CUDA_TIDY_THREE
#undef __CUDA_TIDY_TWO
#undef __CUDA_TIDY_SIGNED
