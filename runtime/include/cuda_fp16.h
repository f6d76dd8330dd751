/* IEEE half precision. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#include "vector_functions.h"

#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__
#define __VERNIER_OWN_HALF

#ifndef __CUDACC_RTC__
#include <math.h>
#include <cstring>
#include <utility>
#if __has_include(<nv/target>)
#include <nv/target>
#endif
#endif

#include "vernier/narrow_conversions.h"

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
#include "vernier/narrow_float.inc"

static __VERNIER_ANYWHERE __half2 __half2half2(__half __a) { return {__a, __a}; }

#ifndef CUDA_NO_HALF
typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif
#endif
