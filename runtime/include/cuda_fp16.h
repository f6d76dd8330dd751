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

#include "vernier/half.h"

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
