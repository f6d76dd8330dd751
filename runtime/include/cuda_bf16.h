/* bfloat16: the top half of a float. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include "cuda_fp16.h"

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__

/* The cuda_fp16.h that came first may be a project's own copy, which brings nothing of ours. */
#include "vernier/narrow_conversions.h"

#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __NO_PAIR_OPERATORS
#endif
#ifdef __CUDA_BF16_DISABLE_IMPLICIT_INTEGER_CONVERTS_FOR_HOST_COMPILERS__
#define __NO_HOST_INTEGERS
#endif
#define __KEEPS_DENORMALS
#define __OTHER __half
#define __VERNIER_N __nv_bfloat16
#define __VERNIER_N2 __nv_bfloat162
#define __VERNIER_F __vernier::Bfloat16
#define __NAME(A, B) A##bfloat16##B
#define __RAW __nv_bfloat16_raw
#define __RAW2 __nv_bfloat162_raw
#include "vernier/narrow_float.inc"

static __VERNIER_ANYWHERE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 __a) { return {__a, __a}; }

#if defined(__VERNIER_OWN_HALF) && !defined(__CUDA_NO_HALF_CONVERSIONS__)
__VERNIER_ANYWHERE __half::__half(__nv_bfloat16 __v) : __half(__bfloat162float(__v)) {}
#endif
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
__VERNIER_ANYWHERE __nv_bfloat16::__nv_bfloat16(__half __v) : __nv_bfloat16(__half2float(__v)) {}
#endif

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif
#endif
