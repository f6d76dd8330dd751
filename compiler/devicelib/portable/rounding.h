// Directed rounding without a rounding-mode register: round to nearest, find which side the exact value is on, and
// step.
#pragma once

#include "compiler/devicelib/primitives.h"

enum class Rounding : uint8_t { Down, Up, TowardZero };

template <typename Real>
struct BitsOf;
template <>
struct BitsOf<float> {
  using Type = uint32_t;
};
template <>
struct BitsOf<double> {
  using Type = uint64_t;
};

template <typename Real>
auto toBits(Real value) {
  return __builtin_bit_cast(typename BitsOf<Real>::Type, value);
}

template <typename Real>
bool isNegative(Real value) {
  return toBits(value) >> (8 * sizeof value - 1) != 0;
}

/// `error` has the sign of the exact result less `nearest`. Zero and NaN both mean that `nearest` is exact.
template <Rounding kMode, typename Real, typename Error>
Real directed(Real nearest, Error error) {
  const bool negative = isNegative(nearest);
  const bool stepUp = error > 0 && (kMode == Rounding::Up || (kMode == Rounding::TowardZero && negative));
  const bool stepDown = error < 0 && (kMode == Rounding::Down || (kMode == Rounding::TowardZero && !negative));
  if (!stepUp && !stepDown) return nearest;
  // A result that underflowed to zero has the exact value's sign, so a step never crosses zero.
  const auto bits = toBits(nearest);
  return __builtin_bit_cast(Real, stepUp != negative ? bits + 1 : bits - 1);
}

/// Defines NAME_rd, NAME_ru and NAME_rz from a template over Rounding.
#define DIRECTED_FORMS(RESULT, NAME, FUNCTION, PARAMETERS, ...)                                       \
  EXPORT RESULT __nv_##NAME##_rd PARAMETERS { return FUNCTION<Rounding::Down, RESULT>(__VA_ARGS__); } \
  EXPORT RESULT __nv_##NAME##_ru PARAMETERS { return FUNCTION<Rounding::Up, RESULT>(__VA_ARGS__); }   \
  EXPORT RESULT __nv_##NAME##_rz PARAMETERS { return FUNCTION<Rounding::TowardZero, RESULT>(__VA_ARGS__); }
