/* The overloads that <cmath> would bring, for NVRTC. Part of prelude.h. */
#ifndef __VERNIER_FREESTANDING_MATH_H__
#define __VERNIER_FREESTANDING_MATH_H__

#undef INT_MAX
#undef INT_MIN
#undef HUGE_VAL
#undef HUGE_VALF

/* An integer counts as a double. */
#define __VERNIER_UNARY(NAME)                                     \
  __VERNIER_DEVICE float NAME(float __x) { return NAME##f(__x); } \
  template <class T, class = decltype(T() % 1)>                   \
  __VERNIER_DEVICE double NAME(T __x) {                           \
    return NAME((double)__x);                                     \
  }
__VERNIER_UNARY(acos)
__VERNIER_UNARY(asin)
__VERNIER_UNARY(atan)
__VERNIER_UNARY(ceil)
__VERNIER_UNARY(cos)
__VERNIER_UNARY(cosh)
__VERNIER_UNARY(exp)
__VERNIER_UNARY(fabs)
__VERNIER_UNARY(floor)
__VERNIER_UNARY(log)
__VERNIER_UNARY(log10)
__VERNIER_UNARY(sin)
__VERNIER_UNARY(sinh)
__VERNIER_UNARY(sqrt)
__VERNIER_UNARY(tan)
__VERNIER_UNARY(tanh)
#undef __VERNIER_UNARY

#define __VERNIER_BINARY(NAME)                                                    \
  __VERNIER_DEVICE float NAME(float __x, float __y) { return NAME##f(__x, __y); } \
  __VERNIER_DEVICE float NAME(int __x, float __y) { return NAME##f(__x, __y); }   \
  template <class A, class B, class = decltype(__builtin_fmod(A(), B()))>         \
  __VERNIER_DEVICE double NAME(A __x, B __y) {                                    \
    return NAME((double)__x, (double)__y);                                        \
  }
__VERNIER_BINARY(atan2)
__VERNIER_BINARY(fmod)
__VERNIER_BINARY(pow)
#undef __VERNIER_BINARY

#define __VERNIER_TEST(NAME)                                             \
  __VERNIER_DEVICE int NAME(float __x) { return __builtin_##NAME(__x); } \
  __VERNIER_DEVICE int NAME(double __x) { return __builtin_##NAME(__x); }
__VERNIER_TEST(isfinite)
__VERNIER_TEST(isinf)
__VERNIER_TEST(isnan)
__VERNIER_TEST(signbit)
#undef __VERNIER_TEST

__VERNIER_DEVICE int __finitel(long double __x) { return isfinite((double)__x); }
__VERNIER_DEVICE int __isinfl(long double __x) { return isinf((double)__x); }
__VERNIER_DEVICE int __isnanl(long double __x) { return isnan((double)__x); }
__VERNIER_DEVICE int __signbitl(long double __x) { return signbit((double)__x); }

__VERNIER_DEVICE long abs(long __x) { return labs(__x); }
__VERNIER_DEVICE long long abs(long long __x) { return llabs(__x); }
__VERNIER_DEVICE float abs(float __x) { return fabsf(__x); }
__VERNIER_DEVICE double abs(double __x) { return fabs(__x); }
__VERNIER_DEVICE float atan2(float __y, int __x) { return atan2f(__y, __x); }
__VERNIER_DEVICE float fmod(float __x, int __y) { return fmodf(__x, __y); }
__VERNIER_DEVICE double copysign(float __x, double __y) { return copysign((double)__x, __y); }
__VERNIER_DEVICE double copysign(double __x, float __y) { return copysign(__x, (double)__y); }
__VERNIER_DEVICE float frexp(float __x, int* __exponent) { return frexpf(__x, __exponent); }
__VERNIER_DEVICE float ldexp(float __x, int __exponent) { return ldexpf(__x, __exponent); }
__VERNIER_DEVICE float modf(float __x, float* __whole) { return modff(__x, __whole); }
__VERNIER_DEVICE float pow(float __x, int __exponent) { return powif(__x, __exponent); }
__VERNIER_DEVICE double pow(double __x, int __exponent) { return powi(__x, __exponent); }

#endif
