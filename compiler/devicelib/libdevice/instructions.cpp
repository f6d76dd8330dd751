// The functions of libdevice that PTX has instructions for. They override those of the same names in portable/.

#include "compiler/devicelib/primitives.h"

/// The compiler answers it.
EXPORT int reflect(const char* question) __asm("__nvvm_reflect");

/// The form of a built-in for floats that -ftz asks for.
#define FLOAT_FORM(NAME, ...) \
  (reflect("__CUDA_FTZ") != 0 ? __nvvm_##NAME##_ftz_f(__VA_ARGS__) : __nvvm_##NAME##_f(__VA_ARGS__))
#define DOUBLE_FORM(NAME, ...) __nvvm_##NAME##_d(__VA_ARGS__)

#define EACH_ROUNDING(DEFINE, ...) \
  DEFINE(rn, rn, __VA_ARGS__) DEFINE(rz, rz, __VA_ARGS__) DEFINE(rd, rm, __VA_ARGS__) DEFINE(ru, rp, __VA_ARGS__)

#define ARITHMETIC(MODE, PTX_MODE, P, REAL, FORM)                                          \
  EXPORT REAL __nv_##P##add_##MODE(REAL a, REAL b) { return FORM(add_##PTX_MODE, a, b); }  \
  EXPORT REAL __nv_##P##sub_##MODE(REAL a, REAL b) { return FORM(add_##PTX_MODE, a, -b); } \
  EXPORT REAL __nv_##P##mul_##MODE(REAL a, REAL b) { return FORM(mul_##PTX_MODE, a, b); }  \
  EXPORT REAL __nv_##P##div_##MODE(REAL a, REAL b) { return FORM(div_##PTX_MODE, a, b); }  \
  EXPORT REAL __nv_##P##rcp_##MODE(REAL a) { return FORM(rcp_##PTX_MODE, a); }             \
  EXPORT REAL __nv_##P##sqrt_##MODE(REAL a) { return FORM(sqrt_##PTX_MODE, a); }
EACH_ROUNDING(ARITHMETIC, f, float, FLOAT_FORM)
EACH_ROUNDING(ARITHMETIC, d, double, DOUBLE_FORM)

#define FUSED(MODE, PTX_MODE, NAME, REAL, FORM) \
  EXPORT REAL __nv_##NAME##_##MODE(REAL a, REAL b, REAL c) { return FORM(fma_##PTX_MODE, a, b, c); }
#define UNFLUSHED_FORM(NAME, ...) __nvvm_##NAME##_f(__VA_ARGS__)
EACH_ROUNDING(FUSED, fma, double, DOUBLE_FORM)
EACH_ROUNDING(FUSED, fmaf, float, FLOAT_FORM)
EACH_ROUNDING(FUSED, fmaf_ieee, float, UNFLUSHED_FORM)

#define CONVERSION(MODE, PTX_MODE, NAME, BUILT_IN, FROM, TO) \
  EXPORT TO __nv_##NAME##_##MODE(FROM x) { return __nvvm_##BUILT_IN##_##PTX_MODE(x); }
#define FROM_FLOAT(MODE, PTX_MODE, NAME, BUILT_IN, FROM, TO)                                                         \
  EXPORT TO __nv_##NAME##_##MODE(FROM x) {                                                                           \
    return reflect("__CUDA_FTZ") != 0 ? __nvvm_##BUILT_IN##_##PTX_MODE##_ftz(x) : __nvvm_##BUILT_IN##_##PTX_MODE(x); \
  }
#define CONVERSIONS(NAME, LETTERS, INTEGER)                              \
  EACH_ROUNDING(FROM_FLOAT, float2##NAME, f2##LETTERS, float, INTEGER)   \
  EACH_ROUNDING(CONVERSION, double2##NAME, d2##LETTERS, double, INTEGER) \
  EACH_ROUNDING(CONVERSION, NAME##2float, LETTERS##2f, INTEGER, float)   \
  EACH_ROUNDING(CONVERSION, NAME##2double, LETTERS##2d, INTEGER, double)
CONVERSIONS(int, i, int32_t)
CONVERSIONS(uint, ui, uint32_t)
CONVERSIONS(ll, ll, int64_t)
CONVERSIONS(ull, ull, uint64_t)
EACH_ROUNDING(FROM_FLOAT, double2float, d2f, double, float)

EXPORT uint16_t __nv_float2half_rn(float x) { return __builtin_bit_cast(uint16_t, static_cast<_Float16>(x)); }
EXPORT float __nv_half2float(uint16_t bits) { return static_cast<float>(__builtin_bit_cast(_Float16, bits)); }

EXPORT double __nv_rcp64h(double x) { return __nvvm_rcp_approx_ftz_d(x); }
EXPORT double __nv_nan(const char* /*tag*/) { return __builtin_nan(""); }
EXPORT float __nv_nanf(const char* /*tag*/) { return __builtin_nanf(""); }

EXPORT float __nv_fast_fdividef(float x, float y) { return FLOAT_FORM(div_approx, x, y); }
EXPORT float __nv_fast_sinf(float x) { return FLOAT_FORM(sin_approx, x); }
EXPORT float __nv_fast_cosf(float x) { return FLOAT_FORM(cos_approx, x); }
EXPORT float __nv_fast_tanf(float x) { return __nv_fast_fdividef(__nv_fast_sinf(x), __nv_fast_cosf(x)); }
EXPORT float __nv_fast_log2f(float x) { return FLOAT_FORM(lg2_approx, x); }
EXPORT float __nv_fast_logf(float x) { return __nv_fast_log2f(x) * 0.693147180F; }
EXPORT float __nv_fast_log10f(float x) { return __nv_fast_log2f(x) * 0.301029996F; }
EXPORT float __nv_fast_expf(float x) { return FLOAT_FORM(ex2_approx, x * 1.44269504F); }
EXPORT float __nv_fast_exp10f(float x) { return FLOAT_FORM(ex2_approx, x * 3.32192809F); }
EXPORT float __nv_fast_powf(float x, float y) { return FLOAT_FORM(ex2_approx, y * __nv_fast_log2f(x)); }
