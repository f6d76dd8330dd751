// CUDA's conversion intrinsics. Lowering gives the casts to integers here the saturation of any other cast.

#include "compiler/devicelib/portable/rounding.h"

namespace {

template <Rounding kMode, typename Real, typename Integer>
Real fromInteger(Integer exact) {
  const Real nearest = static_cast<Real>(exact);
  // The cast back is exact, except from the power of two just past the integer type's range.
  constexpr bool kSigned = static_cast<Integer>(-1) < 0;
  constexpr Real kPastRange = static_cast<Real>(Integer{1} << (8 * sizeof(Integer) - 2)) * (kSigned ? 2 : 4);
  const auto back = static_cast<Integer>(nearest);
  return directed<kMode>(nearest, nearest == kPastRange || exact < back ? -1 : int{exact > back});
}

template <Rounding kMode, typename Real>
Real narrow(double exact) {
  const auto nearest = static_cast<Real>(exact);
  return directed<kMode>(nearest, exact - nearest);
}

}  // namespace

#define TO_INTEGER(NAME, REAL, INTEGER)                                                                        \
  EXPORT INTEGER __nv_##NAME##_rn(REAL x) { return static_cast<INTEGER>(__builtin_elementwise_roundeven(x)); } \
  EXPORT INTEGER __nv_##NAME##_rd(REAL x) { return static_cast<INTEGER>(__builtin_elementwise_floor(x)); }     \
  EXPORT INTEGER __nv_##NAME##_ru(REAL x) { return static_cast<INTEGER>(__builtin_elementwise_ceil(x)); }      \
  EXPORT INTEGER __nv_##NAME##_rz(REAL x) { return static_cast<INTEGER>(x); }
#define TO_REAL(NAME, INTEGER, REAL)                                       \
  EXPORT REAL __nv_##NAME##_rn(INTEGER x) { return static_cast<REAL>(x); } \
  DIRECTED_FORMS(REAL, NAME, fromInteger, (INTEGER x), x)
#define CONVERSIONS(NAME, INTEGER)           \
  TO_INTEGER(float2##NAME, float, INTEGER)   \
  TO_INTEGER(double2##NAME, double, INTEGER) \
  TO_REAL(NAME##2float, INTEGER, float)      \
  TO_REAL(NAME##2double, INTEGER, double)
CONVERSIONS(int, int32_t)
CONVERSIONS(uint, uint32_t)
CONVERSIONS(ll, int64_t)
CONVERSIONS(ull, uint64_t)

EXPORT float __nv_double2float_rn(double x) { return static_cast<float>(x); }
DIRECTED_FORMS(float, double2float, narrow, (double x), x)

EXPORT uint32_t __nv_float_as_int(float x) { return toBits(x); }
EXPORT uint32_t __nv_float_as_uint(float x) { return toBits(x); }
EXPORT float __nv_int_as_float(uint32_t x) { return __builtin_bit_cast(float, x); }
EXPORT float __nv_uint_as_float(uint32_t x) { return __builtin_bit_cast(float, x); }
EXPORT uint64_t __nv_double_as_longlong(double x) { return toBits(x); }
EXPORT double __nv_longlong_as_double(uint64_t x) { return __builtin_bit_cast(double, x); }
EXPORT uint32_t __nv_double2hiint(double x) { return static_cast<uint32_t>(toBits(x) >> 32); }
EXPORT uint32_t __nv_double2loint(double x) { return static_cast<uint32_t>(toBits(x)); }
EXPORT double __nv_hiloint2double(uint32_t high, uint32_t low) {
  return __builtin_bit_cast(double, uint64_t{high} << 32 | low);
}
