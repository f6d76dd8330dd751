/* The real formats of 8 bits and fewer. All their values are floats, so every conversion goes through one. */
#ifndef __VERNIER_TINY_CONVERSIONS_H__
#define __VERNIER_TINY_CONVERSIONS_H__

#include "../cuda_bf16.h"
#include "../driver_types.h"

namespace __vernier {

__VERNIER_ANYWHERE float toStickyFloat(float value) { return value; }
__VERNIER_ANYWHERE float toStickyFloat(__half_raw value) { return Half::widen(value.x); }
__VERNIER_ANYWHERE float toStickyFloat(__nv_bfloat16_raw value) { return Bfloat16::widen(value.x); }
__VERNIER_ANYWHERE float toStickyFloat(__half value) { return Half::widen(__half_raw(value).x); }
__VERNIER_ANYWHERE float toStickyFloat(__nv_bfloat16 value) { return Bfloat16::widen(value.__x); }
template <class Integer>
__VERNIER_ANYWHERE float toStickyFloat(Integer value) {
  return toStickyFloat(toStickyDouble(value));
}

__VERNIER_ANYWHERE float powerOfTwo(int exponent) { return bitCast<float>((unsigned)(exponent + 127) << 23); }

/* A sign, an exponent and a fraction. Any codes above kLargest are an infinity, if kHasInfinity, and then NaNs. */
template <int kExponentBits, int kFractionBits, unsigned kLargest, bool kHasInfinity = false>
struct TinyFormat {
  static const cudaRoundMode kUsualMode = cudaRoundNearest;
  static const unsigned kSign = 1U << (kExponentBits + kFractionBits);
  static const int kLowestExponent = 2 - (1 << (kExponentBits - 1));

  static __VERNIER_ANYWHERE float widen(unsigned bits) {
    const unsigned code = bits & (kSign - 1);
    const unsigned binades = code >> kFractionBits != 0 ? (code >> kFractionBits) - 1 : 0;
    const float finite =
        (float)(code - (binades << kFractionBits)) * powerOfTwo((int)binades + kLowestExponent - kFractionBits);
    if (code > kLargest + (kHasInfinity ? 1 : 0)) return __builtin_nanf("");
    const float magnitude = code > kLargest ? __builtin_inff() : finite;
    return (bits & kSign) != 0 ? -magnitude : magnitude;
  }

  /* To the nearest, or else toward zero. A NaN becomes the highest positive code, even where that is a number. */
  static __VERNIER_ANYWHERE unsigned char narrow(float value, bool saturates, cudaRoundMode mode) {
    const unsigned bits = bitCast<unsigned>(value);
    const unsigned sign = bits >> 31 != 0 ? kSign : 0;
    const unsigned kFarTooLarge = (127 + 20) << 23;
    const unsigned magnitude = bits & 0x7fffffff;
    const unsigned limited = magnitude < kFarTooLarge ? magnitude : kFarTooLarge;
    const int own = (int)(limited >> 23) - 127;
    const int exponent = own > kLowestExponent ? own : kLowestExponent;
    const float steps = bitCast<float>(limited) * powerOfTwo(kFractionBits - exponent);
    const unsigned code = ((unsigned)(exponent - kLowestExponent) << kFractionBits) +
                          (unsigned)(mode == cudaRoundNearest ? __builtin_rintf(steps) : steps);
    if (magnitude > 0x7f800000) return kSign - 1;
    return (unsigned char)(sign | (code <= kLargest ? code : (saturates ? kLargest : kLargest + 1)));
  }
};

using E5M2 = TinyFormat<5, 2, 0x7b, true>;
using E4M3 = TinyFormat<4, 3, 0x7e>;
using E3M2 = TinyFormat<3, 2, 0x1f>;
using E2M3 = TinyFormat<2, 3, 0x1f>;
using E2M1 = TinyFormat<2, 1, 0x7>;

/* A float's exponent alone: the powers of two from -127 to 127, and a NaN. */
struct E8M0 {
  static const cudaRoundMode kUsualMode = cudaRoundPosInf;
  static const unsigned kNan = 0xff;
  static const unsigned kLeastAsFloat = 1U << 22;

  static __VERNIER_ANYWHERE float widen(unsigned bits) {
    const unsigned code = bits & 0xff;
    return code == kNan ? __builtin_nanf("") : bitCast<float>(code != 0 ? code << 23 : +kLeastAsFloat);
  }

  /* The magnitude goes up, or else toward zero. */
  static __VERNIER_ANYWHERE unsigned char narrow(float value, bool saturates, cudaRoundMode mode) {
    const unsigned magnitude = bitCast<unsigned>(value) & 0x7fffffff;
    const unsigned code = (magnitude + (mode == cudaRoundPosInf && magnitude > kLeastAsFloat ? 0x7fffff : 0)) >> 23;
    if (magnitude > 0x7f800000) return kNan;
    return (unsigned char)(code == kNan && saturates ? kNan - 1 : code);
  }
};

template <class Format, class Number>
__VERNIER_ANYWHERE unsigned char toTiny(Number value, bool saturates = true, cudaRoundMode mode = Format::kUsualMode) {
  return Format::narrow(toStickyFloat(value), saturates, mode);
}

/* Of a double's NaN, CUDA keeps the sign and what fits of the payload, in the two formats that have room for any. */
template <>
__VERNIER_ANYWHERE unsigned char toTiny<E4M3, double>(double value, bool saturates, cudaRoundMode mode) {
  if (!__builtin_isnan(value)) return E4M3::narrow(toStickyFloat(value), saturates, mode);
  return (unsigned char)(bitCast<unsigned long long>(value) >> 63 << 7 | 0x7f);
}
template <>
__VERNIER_ANYWHERE unsigned char toTiny<E5M2, double>(double value, bool saturates, cudaRoundMode mode) {
  if (!__builtin_isnan(value)) return E5M2::narrow(toStickyFloat(value), saturates, mode);
  const unsigned long long bits = bitCast<unsigned long long>(value);
  return (unsigned char)(bits >> 63 << 7 | 0x7e | (bits >> 50 & 1));
}

/* A pair with its numbers as x and y, where the raw types have only their bits. */
template <class Pair>
__VERNIER_ANYWHERE Pair numbersOf(const Pair& pair) {
  return pair;
}
__VERNIER_ANYWHERE __half2 numbersOf(__half2_raw pair) { return pair; }
__VERNIER_ANYWHERE __nv_bfloat162 numbersOf(__nv_bfloat162_raw pair) { return pair; }

/* The first goes into the low kBits. */
template <class Format, int kBits, class Pair>
__VERNIER_ANYWHERE unsigned toTinyPair(const Pair& pair, bool saturates = true,
                                       cudaRoundMode mode = Format::kUsualMode) {
  return toTiny<Format>(numbersOf(pair).x, saturates, mode) |
         (unsigned)toTiny<Format>(numbersOf(pair).y, saturates, mode) << kBits;
}

}  // namespace __vernier

#endif
