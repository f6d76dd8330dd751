// The math functions where AMD's library exceeds CUDA's error bounds.

#include "compiler/devicelib/primitives.h"

#define PURE EXPORT __attribute__((const))

PURE double __ocml_erfcx_f64(double);
PURE double __ocml_erfinv_f64(double);
PURE double __ocml_expm1_f64(double);
PURE double __ocml_tgamma_f64(double);

EXPORT float __nv_erfinvf(float y) { return static_cast<float>(__ocml_erfinv_f64(y)); }
EXPORT float __nv_tgammaf(float x) { return static_cast<float>(__ocml_tgamma_f64(x)); }

/// The library cuts the asymptotic series short.
EXPORT double __nv_erfcx(double x) {
  if (!(x > 25 && x < 100)) return __ocml_erfcx_f64(x);
  const double step = -0.5 / (x * x);
  double sum = 1;
  for (int k = 8; k > 0; --k) sum = __builtin_fma((2 * k - 1) * step, sum, 1);
  constexpr double kOverRootPi = 0.56418958354775628695;
  return sum * kOverRootPi / x;
}

/// Just past ln(2) / 2, the library's reduction cancels a bit.
EXPORT double __nv_expm1(double x) {
  if (!(x > 0.34 && x < 0.41)) return __ocml_expm1_f64(x);
  double sum = 1;
#pragma unroll
  for (int k = 15; k > 2; --k) sum = __builtin_fma(x * (1.0 / k), sum, 1);
  return __builtin_fma(x * x / 2, sum, x);
}
