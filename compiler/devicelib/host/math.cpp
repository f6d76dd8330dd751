// CUDA's math functions that the C library lacks. The rare ones work in long double and run one lane at a time.

#include "compiler/devicelib/primitives.h"

#define PURE EXPORT __attribute__((const))
#define ONE_LANE_AT_A_TIME EXPORT __attribute__((const, noinline))

PURE double __nv_sin(double);
PURE double __nv_cos(double);
PURE double __nv_cbrt(double);
PURE double __nv_erfc(double);
PURE double __nv_hypot(double, double);
PURE long double cbrtl(long double);
PURE long double erfl(long double);
PURE long double erfcl(long double);
PURE long double expl(long double);
PURE long double logl(long double);

namespace {

using Wide = long double;

constexpr Wide kPi = 3.14159265358979323846264338327950288L;
constexpr Wide kRootPi = 1.77245385090551602729816748334114518L;
constexpr Wide kRootTwo = 1.41421356237309504880168872420969808L;
constexpr int kNewtonSteps = 12;

/// sin(pi * (x + quarterTurns / 2)). The reduction is exact, so whole and half-whole arguments give exact results.
double sinOfHalfTurns(double x, int quarterTurns) {
  const double turn = x - 2 * __builtin_rint(x / 2);
  const double quarters = __builtin_rint(2 * turn);
  const double angle = (turn - quarters / 2) * static_cast<double>(kPi);
  const int quadrant = static_cast<int>(quarters) + quarterTurns;
  const double value = (quadrant & 1) != 0 ? __nv_cos(angle) : __nv_sin(angle);
  return (quadrant & 2) != 0 ? 0 - value : value;
}

/// For |y| <= 1/2.
Wide inverseErfNearZero(Wide y) {
  Wide x = y * kRootPi / 2;
  for (int step = 0; step < kNewtonSteps && y != 0; ++step) x -= (erfl(x) - y) * expl(x * x) * kRootPi / 2;
  return x;
}

Wide inverseErfc(Wide y) {
  if (!(y >= 0 && y <= 2)) return __builtin_nanl("");
  if (y >= 0.5L && y <= 1.5L) return inverseErfNearZero(1 - y);
  const Wide tail = y < 1 ? y : 2 - y;
  Wide x = __builtin_sqrtl(-logl(tail));
  // Newton's method on log(erfc), which is concave, comes down to the root from this start.
  for (int step = 0; step < kNewtonSteps && tail != 0; ++step) {
    const Wide value = erfcl(x);
    x += logl(value / tail) * value * expl(x * x) * kRootPi / 2;
  }
  return y < 1 ? x : -x;
}

Wide modifiedBessel(int order, Wide x) {
  constexpr Wide kOverflows = 720;
  if (!(__builtin_fabsl(x) < kOverflows)) return (order == 0 ? x * x : x) * __builtin_infl();
  Wide term = order == 0 ? 1 : x / 2;
  Wide sum = term;
  for (int k = 1; __builtin_fabsl(term) > __builtin_fabsl(sum) * __LDBL_EPSILON__; ++k) {
    term *= x * x / (4.0L * k * (k + order));
    sum += term;
  }
  return sum;
}

}  // namespace

EXPORT double __nv_rsqrt(double x) { return 1 / __builtin_sqrt(x); }
EXPORT float __nv_rcbrtf(float x) { return static_cast<float>(1 / __nv_cbrt(x)); }
ONE_LANE_AT_A_TIME double __nv_rcbrt(double x) { return static_cast<double>(1 / cbrtl(x)); }
EXPORT double __nv_rhypot(double x, double y) { return 1 / __nv_hypot(x, y); }
EXPORT float __nv_rhypotf(float x, float y) { return static_cast<float>(__nv_rhypot(x, y)); }
EXPORT double __nv_cospi(double x) { return sinOfHalfTurns(x, 1); }

EXPORT double __nv_sinpi(double x) {
  const double value = sinOfHalfTurns(x, 0);
  return value == 0 ? __builtin_copysign(0.0, x) : value;
}

EXPORT float __nv_normcdff(float x) { return static_cast<float>(__nv_erfc(-x / static_cast<double>(kRootTwo)) / 2); }
ONE_LANE_AT_A_TIME double __nv_normcdf(double x) { return static_cast<double>(erfcl(-x / kRootTwo) / 2); }
ONE_LANE_AT_A_TIME double __nv_normcdfinv(double p) {
  return static_cast<double>(0 - kRootTwo * inverseErfc(2.0L * p));
}
ONE_LANE_AT_A_TIME double __nv_erfcinv(double y) { return static_cast<double>(inverseErfc(y)); }
ONE_LANE_AT_A_TIME double __nv_cyl_bessel_i0(double x) { return static_cast<double>(modifiedBessel(0, x)); }
ONE_LANE_AT_A_TIME double __nv_cyl_bessel_i1(double x) { return static_cast<double>(modifiedBessel(1, x)); }

ONE_LANE_AT_A_TIME double __nv_erfinv(double y) {
  return static_cast<double>(__builtin_fabs(y) <= 0.5 ? inverseErfNearZero(y) : inverseErfc(1.0L - y));
}

ONE_LANE_AT_A_TIME double __nv_erfcx(double x) {
  constexpr double kAsymptotic = 25;
  const Wide square = Wide{x} * x;
  if (!(x > kAsymptotic)) return static_cast<double>(expl(square) * erfcl(x));
  Wide term = 1;
  Wide sum = 1;
  for (int k = 1; k < 10; ++k) {
    term *= (1 - 2 * k) / (2 * square);
    sum += term;
  }
  return static_cast<double>(sum / (x * kRootPi));
}

#define FLOAT_THROUGH_DOUBLE(NAME) \
  EXPORT float __nv_##NAME##f(float x) { return static_cast<float>(__nv_##NAME(x)); }
FLOAT_THROUGH_DOUBLE(cospi)
FLOAT_THROUGH_DOUBLE(cyl_bessel_i0)
FLOAT_THROUGH_DOUBLE(cyl_bessel_i1)
FLOAT_THROUGH_DOUBLE(erfcinv)
FLOAT_THROUGH_DOUBLE(erfcx)
FLOAT_THROUGH_DOUBLE(erfinv)
FLOAT_THROUGH_DOUBLE(normcdfinv)
FLOAT_THROUGH_DOUBLE(sinpi)
