/* The types and functions of cuda_fp16.h. NVRTC has them precompiled and watches their names, so macros that a program
 * may test belong in that file. */
#ifndef __VERNIER_HALF_H__
#define __VERNIER_HALF_H__

#include "narrow_conversions.h"

#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __NO_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __NO_PAIR_OPERATORS
#endif
#ifdef __CUDA_FP16_DISABLE_IMPLICIT_INTEGER_CONVERTS_FOR_HOST_COMPILERS__
#define __NO_HOST_INTEGERS
#endif
#if __VERNIER_HAS_DEVICE_CODE
#define __HAS_INSTRUCTIONS
#endif
#define __OTHER __nv_bfloat16
#define __VERNIER_N __half
#define __VERNIER_N2 __half2
#define __VERNIER_F __vernier::Half
#define __NAME(A, B) A##half##B
#define __RAW __half_raw
#define __RAW2 __half2_raw
#include "narrow_float.inc"

static __VERNIER_ANYWHERE __half2 __half2half2(__half __a) { return {__a, __a}; }

#endif
