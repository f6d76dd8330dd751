// The math functions that are exact or follow from others. lower/math_functions.cpp lists those left to a back end.

#include "compiler/devicelib/portable/rounding.h"

#define BOTH_PRECISIONS(DEFINE, ...) \
  DEFINE(float, f __VA_OPT__(, ) __VA_ARGS__) DEFINE(double, __VA_OPT__(, ) __VA_ARGS__)
#define DECLARE_UNARY(REAL, F, NAME) EXPORT __attribute__((const)) REAL __nv_##NAME##F(REAL);
#define DECLARE_BINARY(REAL, F, NAME) EXPORT __attribute__((const)) REAL __nv_##NAME##F(REAL, REAL);
BOTH_PRECISIONS(DECLARE_UNARY, sin)
BOTH_PRECISIONS(DECLARE_UNARY, cos)
BOTH_PRECISIONS(DECLARE_UNARY, sinpi)
BOTH_PRECISIONS(DECLARE_UNARY, cospi)
BOTH_PRECISIONS(DECLARE_BINARY, pow)
BOTH_PRECISIONS(DECLARE_BINARY, fmod)
BOTH_PRECISIONS(DECLARE_BINARY, remainder)
DECLARE_BINARY(double, , hypot)
DECLARE_UNARY(double, , j0)
DECLARE_UNARY(double, , j1)
DECLARE_UNARY(double, , y0)
DECLARE_UNARY(double, , y1)
DECLARE_UNARY(float, f, fast_sin)
DECLARE_UNARY(float, f, fast_cos)
DECLARE_UNARY(float, f, fast_log2)
DECLARE_UNARY(float, f, exp2)

namespace {

constexpr int32_t kIntMin = -__INT32_MAX__ - 1;

template <typename Real>
Real magnitude(Real x) {
  return __builtin_elementwise_abs(x);
}

int32_t exponentOf(double x) {
  int exponent = 0;
  __builtin_frexp(x, &exponent);
  return exponent - 1;
}

template <typename Real>
Real nextAfter(Real x, Real toward) {
  if (__builtin_isunordered(x, toward) != 0) return x + toward;
  if (x == toward) return toward;
  const Real from = x == 0 ? __builtin_elementwise_copysign(x, toward) : x;
  return toward > x ? directed<Rounding::Up>(from, 1) : directed<Rounding::Down>(from, -1);
}

/// The low three bits of the quotient that remainder() implies. `reduced` is |x| modulo 8|y|.
template <typename Real>
int32_t lowQuotient(Real reduced, Real remainder, Real x, Real y) {
  const Real steps = reduced / magnitude(y) - (isNegative(x) ? -remainder : remainder) / magnitude(y);
  const int32_t bits = static_cast<int32_t>(__builtin_elementwise_roundeven(steps)) & 7;
  return isNegative(x) != isNegative(y) ? -bits : bits;
}

double length(int count, const double* values) {
  double total = 0;
  for (int i = 0; i < count; ++i) total = __nv_hypot(total, values[i]);
  return total;
}

/// Squares of floats cannot overflow a double. An infinity wins over a NaN, as in hypot.
double length(int count, const float* values) {
  double squares = 0;
  bool infinite = false;
  for (int i = 0; i < count; ++i) {
    squares += double{values[i]} * values[i];
    infinite = infinite || __builtin_isinf(values[i]) != 0;
  }
  return infinite ? __builtin_inf() : __builtin_sqrt(squares);
}

/// Order n of a Bessel function from orders 0 and 1.
double recurUpward(int n, double x, double previous, double current) {
  if (n == 0) return previous;
  for (int order = 1; order < n && __builtin_isinf(current) == 0; ++order) {
    const double next = 2.0 * order / x * current - previous;
    previous = current;
    current = next;
  }
  return current;
}

double besselJ(int n, double x) {
  if (n < 0) return __builtin_nan("");
  if (n < 2 || magnitude(x) > n) return recurUpward(n, x, __nv_j0(x), __nv_j1(x));
  // Going up is unstable here. Go down through the ratios J(k) / J(k - 1), from far enough above n.
  double ratio = 0;
  double ratios = 1;
  for (int64_t order = int64_t{n} + 20 + static_cast<int64_t>(__builtin_sqrt(160.0 * n)); order > 1; --order) {
    ratio = x / (2.0 * static_cast<double>(order) - x * ratio);
    if (order <= n) ratios *= ratio;
  }
  const double first = __nv_j1(x);
  const double zeroth = __nv_j0(x);
  return ratios * (magnitude(first) > magnitude(zeroth) ? first : zeroth * x / (2 - x * ratio));
}

}  // namespace

#define EXACT_UNARY(REAL, F, NAME) \
  EXPORT REAL __nv_##NAME##F(REAL x) { return __builtin_##NAME##F(x); }
#define EXACT_BINARY(REAL, F, NAME) \
  EXPORT REAL __nv_##NAME##F(REAL x, REAL y) { return __builtin_##NAME##F(x, y); }
BOTH_PRECISIONS(EXACT_UNARY, ceil)
BOTH_PRECISIONS(EXACT_UNARY, fabs)
BOTH_PRECISIONS(EXACT_UNARY, floor)
BOTH_PRECISIONS(EXACT_UNARY, nearbyint)
BOTH_PRECISIONS(EXACT_UNARY, rint)
BOTH_PRECISIONS(EXACT_UNARY, round)
BOTH_PRECISIONS(EXACT_UNARY, sqrt)
BOTH_PRECISIONS(EXACT_UNARY, trunc)
BOTH_PRECISIONS(EXACT_BINARY, copysign)
BOTH_PRECISIONS(EXACT_BINARY, fmax)
BOTH_PRECISIONS(EXACT_BINARY, fmin)

#define DERIVED(REAL, F)                                                                                           \
  EXPORT REAL __nv_fma##F(REAL a, REAL b, REAL c) { return __builtin_fma##F(a, b, c); }                            \
  EXPORT REAL __nv_fdim##F(REAL x, REAL y) { return x <= y ? 0 : x - y; }                                          \
  EXPORT REAL __nv_nextafter##F(REAL x, REAL toward) { return nextAfter(x, toward); }                              \
  EXPORT int64_t __nv_llrint##F(REAL x) { return static_cast<int64_t>(__builtin_rint##F(x)); }                     \
  EXPORT int64_t __nv_llround##F(REAL x) { return static_cast<int64_t>(__builtin_round##F(x)); }                   \
  EXPORT REAL __nv_ldexp##F(REAL x, int32_t exponent) { return __builtin_ldexp##F(x, exponent); }                  \
  EXPORT REAL __nv_scalbn##F(REAL x, int32_t exponent) { return __builtin_ldexp##F(x, exponent); }                 \
  EXPORT REAL __nv_frexp##F(REAL x, int32_t* exponent) {                                                           \
    const REAL fraction = __builtin_frexp##F(x, exponent);                                                         \
    if (__builtin_isfinite(x) == 0) *exponent = 0;                                                                 \
    return fraction;                                                                                               \
  }                                                                                                                \
  EXPORT int32_t __nv_ilogb##F(REAL x) {                                                                           \
    if (x == 0 || x != x) return kIntMin;                                                                          \
    return __builtin_isinf(x) != 0 ? __INT32_MAX__ : exponentOf(x);                                                \
  }                                                                                                                \
  EXPORT REAL __nv_logb##F(REAL x) {                                                                               \
    if (x == 0) return -__builtin_inf##F();                                                                        \
    return __builtin_isfinite(x) != 0 ? static_cast<REAL>(exponentOf(x)) : x * x;                                  \
  }                                                                                                                \
  EXPORT REAL __nv_modf##F(REAL x, REAL* whole) {                                                                  \
    *whole = __builtin_trunc##F(x);                                                                                \
    return __builtin_copysign##F(__builtin_isinf(x) != 0 ? 0 : x - *whole, x);                                     \
  }                                                                                                                \
  EXPORT REAL __nv_remquo##F(REAL x, REAL y, int32_t* quotient) {                                                  \
    const REAL remainder = __nv_remainder##F(x, y);                                                                \
    *quotient = lowQuotient(__nv_fmod##F(magnitude(x), 8 * magnitude(y)), remainder, x, y);                        \
    return remainder;                                                                                              \
  }                                                                                                                \
  EXPORT void __nv_sincos##F(REAL x, REAL* sine, REAL* cosine) {                                                   \
    *sine = __nv_sin##F(x);                                                                                        \
    *cosine = __nv_cos##F(x);                                                                                      \
  }                                                                                                                \
  EXPORT void __nv_sincospi##F(REAL x, REAL* sine, REAL* cosine) {                                                 \
    *sine = __nv_sinpi##F(x);                                                                                      \
    *cosine = __nv_cospi##F(x);                                                                                    \
  }                                                                                                                \
  EXPORT REAL __nv_powi##F(REAL x, int32_t n) {                                                                    \
    if (n == 2) return x * x;                                                                                      \
    const REAL power = __nv_pow##F(magnitude(x), static_cast<REAL>(n));                                            \
    return (n & 1) != 0 ? __builtin_copysign##F(power, x) : power;                                                 \
  }                                                                                                                \
  EXPORT REAL __nv_norm##F(int32_t count, const REAL* values) { return static_cast<REAL>(length(count, values)); } \
  EXPORT REAL __nv_rnorm##F(int32_t count, const REAL* values) {                                                   \
    return static_cast<REAL>(1 / length(count, values));                                                           \
  }                                                                                                                \
  EXPORT REAL __nv_norm4d##F(REAL a, REAL b, REAL c, REAL d) {                                                     \
    const REAL values[] = {a, b, c, d};                                                                            \
    return __nv_norm##F(4, values);                                                                                \
  }                                                                                                                \
  EXPORT REAL __nv_rnorm4d##F(REAL a, REAL b, REAL c, REAL d) {                                                    \
    const REAL values[] = {a, b, c, d};                                                                            \
    return __nv_rnorm##F(4, values);                                                                               \
  }                                                                                                                \
  EXPORT REAL __nv_norm3d##F(REAL a, REAL b, REAL c) { return __nv_norm4d##F(a, b, c, 0); }                        \
  EXPORT REAL __nv_rnorm3d##F(REAL a, REAL b, REAL c) { return __nv_rnorm4d##F(a, b, c, 0); }                      \
  EXPORT REAL __nv_jn##F(int32_t n, REAL x) { return static_cast<REAL>(besselJ(n, x)); }                           \
  EXPORT REAL __nv_yn##F(int32_t n, REAL x) {                                                                      \
    return n < 0 ? __builtin_nan##F("") : static_cast<REAL>(recurUpward(n, x, __nv_y0(x), __nv_y1(x)));            \
  }
BOTH_PRECISIONS(DERIVED)

EXPORT int32_t __nv_finitef(float x) { return __builtin_isfinite(x); }
EXPORT int32_t __nv_isfinited(double x) { return __builtin_isfinite(x); }
EXPORT int32_t __nv_isinff(float x) { return __builtin_isinf(x); }
EXPORT int32_t __nv_isinfd(double x) { return __builtin_isinf(x); }
EXPORT int32_t __nv_isnanf(float x) { return __builtin_isnan(x); }
EXPORT int32_t __nv_isnand(double x) { return __builtin_isnan(x); }
EXPORT int32_t __nv_signbitf(float x) { return isNegative(x) ? 1 : 0; }
EXPORT int32_t __nv_signbitd(double x) { return isNegative(x) ? 1 : 0; }

EXPORT float __nv_saturatef(float x) { return __builtin_fminf(__builtin_fmaxf(x, 0), 1); }
EXPORT float __nv_fast_fdividef(float x, float y) { return x / y; }
EXPORT float __nv_fast_tanf(float x) { return __nv_fast_sinf(x) / __nv_fast_cosf(x); }
EXPORT float __nv_fast_powf(float x, float y) { return __nv_exp2f(y * __nv_fast_log2f(x)); }
EXPORT void __nv_fast_sincosf(float x, float* sine, float* cosine) {
  *sine = __nv_fast_sinf(x);
  *cosine = __nv_fast_cosf(x);
}
