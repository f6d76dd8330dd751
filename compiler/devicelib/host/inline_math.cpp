// The commonest math functions, for the vector path. They keep CUDA's error bounds, and take no branch for usual
// arguments. The polynomials are Taylor's, or interpolate at Chebyshev's nodes.

#include "compiler/devicelib/primitives.h"

#define INLINE_FORM(TYPE, NAME, ...)                                     \
  EXPORT TYPE inline_##NAME(__VA_ARGS__) __asm("vernier.inline." #NAME); \
  EXPORT TYPE inline_##NAME(__VA_ARGS__)

EXPORT __attribute__((const)) float __nv_sinf(float);
EXPORT __attribute__((const)) float __nv_cosf(float);
EXPORT __attribute__((const)) float __nv_powf(float, float);
EXPORT __attribute__((const)) double __nv_pow(double, double);

namespace {

constexpr float kLn2 = 0x1.62e43p-1F;
constexpr float kLn2Rest = -0x1.05c61p-29F;
constexpr float kLog2E = 0x1.715476p+0F;
constexpr float kLog2ERest = 0x1.4ae0cp-26F;
/// Adding this rounds to a whole number, and leaves that in the low bits.
constexpr float kRounder = 0x1.8p23F;
/// The same, and adds the bias of an exponent twice.
constexpr float kExponentRounder = kRounder + 2 * 127;
/// Up to here, three floats hold enough of pi.
constexpr float kLargestPlainAngle = 1e5F;

float asFloat(int32_t bits) { return __builtin_bit_cast(float, bits); }
int32_t asBits(float value) { return __builtin_bit_cast(int32_t, value); }
float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }

/// The constant term comes first.
template <typename... Rest>
float polynomial(float x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else {
    return fma(polynomial(x, rest...), x, first);
  }
}

/// A NaN stays one.
float clamp(float x, float low, float high) {
  x = low > x ? low : x;
  return high < x ? high : x;
}

/// e^rest times the power of two that `rounded` holds, or else 0. Underflowing by itself would be slow.
float scaledExponential(float rest, float rounded, bool isZero) {
  const float value = polynomial(rest, 1.0F, 1.0F, 0.5F, 0.166665769F, 0.0416665545F, 0.00836319488F, 0.00139262034F);
  // In two steps, since the power may be beyond a float's range where the result is not.
  const auto biased = static_cast<uint32_t>(asBits(rounded));
  const uint32_t half = biased << 22 & 0x7f800000;
  return (isZero ? 0 : value) * asFloat(static_cast<int32_t>(half)) *
         asFloat(static_cast<int32_t>((biased << 23) - half));
}

/// ln x = exponent * ln 2 + head + tail.
struct Logarithm {
  explicit Logarithm(float x) {
    constexpr int32_t kRootOfHalf = 0x3f3504f3;
    const bool isDenormal = x < 0x1p-126F;
    const int32_t bits = asBits(isDenormal ? x * 0x1p23F : x) & INT32_MAX;
    const int32_t power = (bits - kRootOfHalf) >> 23;
    exponent = static_cast<float>(isDenormal ? power - 23 : power);
    head = asFloat(bits - (power << 23)) - 1;
    // Two short chains, which the CPU works on at once.
    const float square = head * head;
    const float even = polynomial(square, -0.24999997F, -0.166678023F, -0.124256873F, -0.114797338F);
    const float odd = polynomial(square, 0.200007157F, 0.142490576F, 0.116854199F, 0.0697161144F);
    tail = square * fma(fma(odd, head, even), square, fma(head, 0.333333312F, -0.5F));
  }

  float exponent;
  float head;
  float tail;
};

float logarithmOrSpecial(float x, float logarithm) {
  const float special = x == 0 ? -__builtin_inff() : __builtin_nanf("");
  const float positive = x == __builtin_inff() ? x : logarithm;
  return x > 0 ? positive : special;
}

/// sin(x + quarterTurns * pi / 2).
float sine(float x, uint32_t quarterTurns) {
  const float rounded = fma(x, 0.636619772F, kRounder);
  const float quarters = kRounder - rounded;
  const float rest = fma(quarters, -0x1.ee59dap-50F, fma(quarters, -0x1.777a5cp-25F, fma(quarters, 0x1.921fb6p+0F, x)));
  const float square = rest * rest;
  const float odd = fma(rest * square, polynomial(square, -1 / 6.0F, 1 / 120.0F, -1 / 5040.0F, 1 / 362880.0F), rest);
  const float even = polynomial(square, 1.0F, -0.5F, 1 / 24.0F, -1 / 720.0F, 1 / 40320.0F, -1 / 3628800.0F);
  const uint32_t quadrant = asBits(rounded) + quarterTurns;
  return asFloat(asBits((quadrant & 1) != 0 ? even : odd) ^ static_cast<int32_t>((quadrant & 2) << 30));
}

}  // namespace

INLINE_FORM(float, expf, float x) {
  const float bounded = clamp(x, -104, 89);
  const float rounded = fma(bounded, kLog2E, kExponentRounder);
  const float power = kExponentRounder - rounded;
  return scaledExponential(fma(power, kLn2Rest, fma(power, kLn2, bounded)), rounded, x < -104);
}

INLINE_FORM(float, exp2f, float x) {
  const float bounded = clamp(x, -151, 129);
  const float rounded = bounded + kExponentRounder;
  return scaledExponential((bounded - (rounded - kExponentRounder)) * kLn2, rounded, x < -151);
}

INLINE_FORM(float, logf, float x) {
  const auto [exponent, head, tail] = Logarithm(x);
  return logarithmOrSpecial(x, fma(exponent, kLn2, head + fma(exponent, kLn2Rest, tail)));
}

INLINE_FORM(float, log2f, float x) {
  const auto [exponent, head, tail] = Logarithm(x);
  return logarithmOrSpecial(x, exponent + fma(head, kLog2E, fma(tail, kLog2E, head * kLog2ERest)));
}

INLINE_FORM(float, sinf, float x) {
  if (__builtin_fabsf(x) > kLargestPlainAngle) return __nv_sinf(x);
  const float value = sine(x, 0);
  return x == 0 ? x : value;
}

INLINE_FORM(float, cosf, float x) { return __builtin_fabsf(x) > kLargestPlainAngle ? __nv_cosf(x) : sine(x, 1); }

INLINE_FORM(float, powf, float x, float y) { return y == 2 ? x * x : __nv_powf(x, y); }
INLINE_FORM(double, pow, double x, double y) { return y == 2 ? x * x : __nv_pow(x, y); }
