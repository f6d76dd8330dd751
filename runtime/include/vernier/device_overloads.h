/* The overloads that CUDA adds to the global namespace: min and max, and float forms of its extra math functions. Part
 * of prelude.h. */
#ifndef __VERNIER_DEVICE_OVERLOADS_H__
#define __VERNIER_DEVICE_OVERLOADS_H__

#define __VERNIER_MIN_MAX(WHERE, R, A, B)                                               \
  static inline WHERE R min(A __a, B __b) { return (R)__a < (R)__b ? (R)__a : (R)__b; } \
  static inline WHERE R max(A __a, B __b) { return (R)__a > (R)__b ? (R)__a : (R)__b; }
#define __VERNIER_MIN_MAX_UNSIGNED(T)                                        \
  __VERNIER_MIN_MAX(__host__ __device__, unsigned T, unsigned T, unsigned T) \
  __VERNIER_MIN_MAX(__host__ __device__, unsigned T, T, unsigned T)          \
  __VERNIER_MIN_MAX(__host__ __device__, unsigned T, unsigned T, T)
#define __VERNIER_MIN_MAX_REAL(R, A, B, SUFFIX)                                                      \
  static inline __host__ __device__ R min(A __a, B __b) { return __builtin_fmin##SUFFIX(__a, __b); } \
  static inline __host__ __device__ R max(A __a, B __b) { return __builtin_fmax##SUFFIX(__a, __b); }

/* clang declares the device side of this one. */
__VERNIER_MIN_MAX(__host__, int, int, int)
__VERNIER_MIN_MAX(__host__ __device__, long, long, long)
__VERNIER_MIN_MAX(__host__ __device__, long long, long long, long long)
__VERNIER_MIN_MAX_UNSIGNED(int)
__VERNIER_MIN_MAX_UNSIGNED(long)
__VERNIER_MIN_MAX_UNSIGNED(long long)
__VERNIER_MIN_MAX_REAL(float, float, float, f)
__VERNIER_MIN_MAX_REAL(double, double, double, )
__VERNIER_MIN_MAX_REAL(double, float, double, )
__VERNIER_MIN_MAX_REAL(double, double, float, )
#undef __VERNIER_MIN_MAX_REAL
#undef __VERNIER_MIN_MAX_UNSIGNED
#undef __VERNIER_MIN_MAX

#define __VERNIER_FLOAT_FORM(NAME) \
  __VERNIER_DEVICE float NAME(float __x) { return NAME##f(__x); }
__VERNIER_FLOAT_FORM(rsqrt)
__VERNIER_FLOAT_FORM(rcbrt)
__VERNIER_FLOAT_FORM(exp10)
__VERNIER_FLOAT_FORM(sinpi)
__VERNIER_FLOAT_FORM(cospi)
__VERNIER_FLOAT_FORM(erfinv)
__VERNIER_FLOAT_FORM(erfcinv)
__VERNIER_FLOAT_FORM(erfcx)
__VERNIER_FLOAT_FORM(normcdf)
__VERNIER_FLOAT_FORM(normcdfinv)
#undef __VERNIER_FLOAT_FORM

__VERNIER_DEVICE void sincos(float __x, float* __sin, float* __cos) { sincosf(__x, __sin, __cos); }
__VERNIER_DEVICE void sincospi(float __x, float* __sin, float* __cos) { sincospif(__x, __sin, __cos); }

/* Host code calls these two often, and the C library has neither. */
static inline __host__ float rsqrtf(float __x) { return 1.0f / sqrtf(__x); }
static inline __host__ double rsqrt(double __x) { return 1.0 / sqrt(__x); }

#endif
