// Arithmetic with a stated rounding. None of it may be fused with its neighbours.

#include "compiler/devicelib/portable/rounding.h"

namespace {

bool isFinite(double x) { return __builtin_isfinite(x) != 0; }

/// A value as fraction * 2^exponent, so that the remainders below neither overflow nor underflow.
struct Scaled {
  explicit Scaled(double value) { fraction = __builtin_frexp(value, &exponent); }

  double fraction;
  int exponent = 0;
};

/// What rounding lost from a + b.
template <typename Real>
Real sumError(Real a, Real b, Real sum) {
  if (!isFinite(sum)) return isFinite(a) && isFinite(b) ? -sum : 0;
  return __builtin_elementwise_abs(a) >= __builtin_elementwise_abs(b) ? b - (sum - a) : a - (sum - b);
}

/// Terms that cancel give -0 when rounding down, and +0 otherwise.
template <Rounding kMode, typename Real>
Real signedSum(Real sum, bool anyTermNegative) {
  return kMode == Rounding::Down && sum == 0 && anyTermNegative ? Real{-0.0} : sum;
}

template <Rounding kMode, typename Real>
Real add(Real a, Real b) {
  const Real sum = a + b;
  return directed<kMode>(signedSum<kMode>(sum, isNegative(a) || isNegative(b)), sumError(a, b, sum));
}

template <Rounding kMode, typename Real>
Real multiply(Real a, Real b) {
  const Real product = a * b;
  const Scaled x(a);
  const Scaled y(b);
  return directed<kMode>(product,
                         __builtin_fma(x.fraction, y.fraction, -__builtin_ldexp(product, -x.exponent - y.exponent)));
}

template <Rounding kMode, typename Real>
Real divide(Real a, Real b) {
  const Real quotient = a / b;
  const Scaled x(a);
  const Scaled y(b);
  const double remainder = __builtin_fma(-__builtin_ldexp(quotient, y.exponent - x.exponent), y.fraction, x.fraction);
  return directed<kMode>(quotient, b < 0 ? -remainder : remainder);
}

template <Rounding kMode, typename Real>
Real squareRoot(Real a) {
  const Real root = __builtin_elementwise_sqrt(a);
  const Scaled y(root);
  return directed<kMode>(root, __builtin_fma(-y.fraction, y.fraction, __builtin_ldexp(a, -2 * y.exponent)));
}

template <Rounding kMode, typename Real>
Real fusedMultiplyAdd(float a, float b, float c) {
  const float nearest = __builtin_fmaf(a, b, c);
  const double product = double{a} * b;
  const double sum = product + c;
  const double error = (sum - nearest) + sumError<double>(product, c, sum);
  return directed<kMode>(error == 0 ? signedSum<kMode>(nearest, isNegative(product) || isNegative(c)) : nearest, error);
}

/// The error is Boldo and Muller's, of terms that are scaled so that none of it underflows.
template <Rounding kMode, typename Real>
Real fusedMultiplyAdd(double a, double b, double c) {
  const double nearest = __builtin_fma(a, b, c);
  if (!isFinite(a) || !isFinite(b) || !isFinite(c)) return nearest;
  const bool anyTermNegative = isNegative(a) != isNegative(b) || isNegative(c);
  if (a == 0 || b == 0) return signedSum<kMode>(nearest, anyTermNegative);
  if (!isFinite(nearest)) return directed<kMode>(nearest, -nearest);

  // Beyond this many bits apart, only the sign of the smaller term matters.
  constexpr int kFar = 200;
  const Scaled x(a);
  const Scaled y(b);
  const Scaled z(c);
  const int exponent = x.exponent + y.exponent;
  if (c != 0 && z.exponent - exponent > kFar) return directed<kMode>(nearest, x.fraction * y.fraction);
  const double addend = __builtin_ldexp(z.fraction, __builtin_elementwise_max(z.exponent - exponent, -kFar));
  const double product = x.fraction * y.fraction;
  const double productError = __builtin_fma(x.fraction, y.fraction, -product);
  const double low = addend + productError;
  const double high = product + low;
  const double error = ((high - __builtin_ldexp(nearest, -exponent)) + sumError(product, low, high)) +
                       sumError(addend, productError, low);
  return directed<kMode>(error == 0 ? signedSum<kMode>(nearest, anyTermNegative) : nearest, error);
}

}  // namespace

#define ARITHMETIC(P, REAL)                                                       \
  EXPORT REAL __nv_##P##add_rn(REAL a, REAL b) { return a + b; }                  \
  EXPORT REAL __nv_##P##sub_rn(REAL a, REAL b) { return a - b; }                  \
  EXPORT REAL __nv_##P##mul_rn(REAL a, REAL b) { return a * b; }                  \
  EXPORT REAL __nv_##P##div_rn(REAL a, REAL b) { return a / b; }                  \
  EXPORT REAL __nv_##P##rcp_rn(REAL a) { return 1 / a; }                          \
  EXPORT REAL __nv_##P##sqrt_rn(REAL a) { return __builtin_elementwise_sqrt(a); } \
  DIRECTED_FORMS(REAL, P##add, add, (REAL a, REAL b), a, b)                       \
  DIRECTED_FORMS(REAL, P##sub, add, (REAL a, REAL b), a, -b)                      \
  DIRECTED_FORMS(REAL, P##mul, multiply, (REAL a, REAL b), a, b)                  \
  DIRECTED_FORMS(REAL, P##div, divide, (REAL a, REAL b), a, b)                    \
  DIRECTED_FORMS(REAL, P##rcp, divide, (REAL a), 1, a)                            \
  DIRECTED_FORMS(REAL, P##sqrt, squareRoot, (REAL a), a)
ARITHMETIC(f, float)
ARITHMETIC(d, double)

EXPORT float __nv_fmaf_rn(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
EXPORT float __nv_fmaf_ieee_rn(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
EXPORT double __nv_fma_rn(double a, double b, double c) { return __builtin_fma(a, b, c); }
DIRECTED_FORMS(double, fma, fusedMultiplyAdd, (double a, double b, double c), a, b, c)
DIRECTED_FORMS(float, fmaf, fusedMultiplyAdd, (float a, float b, float c), a, b, c)
DIRECTED_FORMS(float, fmaf_ieee, fusedMultiplyAdd, (float a, float b, float c), a, b, c)

EXPORT float __nv_frsqrt_rn(float a) { return static_cast<float>(1 / __builtin_sqrt(a)); }
