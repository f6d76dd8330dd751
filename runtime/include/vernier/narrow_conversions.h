/* The two 16-bit real formats, in arithmetic that any processor has. The device library uses this file too. */
#ifndef __VERNIER_NARROW_CONVERSIONS_H__
#define __VERNIER_NARROW_CONVERSIONS_H__

#if (defined(__CUDA__) || defined(__CUDACC_RTC__)) && defined(__CUDA_ARCH__)
#define __VERNIER_HAS_DEVICE_CODE 1
#else
#define __VERNIER_HAS_DEVICE_CODE 0
#endif

#if (defined(__CUDA__) && defined(__clang__)) || defined(__CUDACC_RTC__)
#define __VERNIER_ANYWHERE __attribute__((host, device, always_inline)) inline
#else
#define __VERNIER_ANYWHERE inline
#endif

namespace __vernier {

template <class To, class From>
__VERNIER_ANYWHERE To bitCast(From from) {
  To to;
  __builtin_memcpy((void*)&to, &from, sizeof to);
  return to;
}

/* The last bit of the result is set if anything was lost, so that rounding it again is right. */
template <class Integer>
__VERNIER_ANYWHERE double toStickyDouble(Integer value) {
  const bool isNegative = (Integer)-1 < 1 && (long long)value < 0;
  unsigned long long magnitude = isNegative ? 0 - (unsigned long long)value : (unsigned long long)value;
  if (magnitude >> 53 != 0) magnitude = (magnitude | ((magnitude & 0x7ff) + 0x7ff)) & ~0x7ffULL;
  return isNegative ? -(double)magnitude : (double)magnitude;
}

/* -ftz=true leaves the functions of a namespace with this name alone. */
inline namespace __keeps_denormals {

__VERNIER_ANYWHERE float toStickyFloat(double value) {
  const float nearest = (float)value;
  if (!(nearest < value || nearest > value)) return nearest;
  const bool isBeyond = __builtin_fabs(nearest) > __builtin_fabs(value);
  return bitCast<float>((bitCast<unsigned>(nearest) - (isBeyond ? 1 : 0)) | 1);
}

/* Of bfloat16 values. Rounding the result to one goes wrong only if it has become a tie, and for that the product must
 * be so much the larger part that `error` is exact. */
__VERNIER_ANYWHERE float fuseForBfloat16(float a, float b, float c) {
  const float sum = __builtin_fmaf(a, b, c);
  const float error = __builtin_fmaf(a, b, -sum) + c;
  const unsigned bits = bitCast<unsigned>(sum);
  const bool isFalseTie = (bits & 0xffff) == 0x8000 && (error < 0 || error > 0);
  return bitCast<float>(bits + (isFalseTie ? ((error < 0) == (sum < 0) ? 1 : -1) : 0));
}

}  // namespace __keeps_denormals

template <int kFractionBits>
struct NarrowFormat {
  static const int kBias = (1 << (14 - kFractionBits)) - 1;
  static const unsigned kInfinity = 0x7fff >> kFractionBits << kFractionBits;

  static __VERNIER_ANYWHERE float widen(unsigned short bits) {
    if (kBias == 127) return bitCast<float>((unsigned)bits << 16);
    const unsigned magnitude = (bits & 0x7fffU) << 13;
    /* No float on the way is denormal, since a mode that flushes them would lose it. */
    const unsigned tiny = bitCast<unsigned>(bitCast<float>(magnitude + (113U << 23)) - bitCast<float>(113U << 23));
    const unsigned finite = (bits & kInfinity) == 0 ? tiny : magnitude + (112U << 23);
    const unsigned wide = (bits & kInfinity) == kInfinity ? magnitude | 0x7f800000 : finite;
    return bitCast<float>(wide | (bits & 0x8000U) << 16);
  }

  /* `mode` is a cudaRoundMode. */
  static __VERNIER_ANYWHERE unsigned short narrow(float value, unsigned mode = 0) {
    const unsigned bits = bitCast<unsigned>(value);
    if (kBias != 127) return round<unsigned, 23>(bits, mode);
    const unsigned directed = mode == (bits >> 31 != 0 ? 3U : 2U) ? 0xffff : 0;
    const unsigned bias = mode == 0 ? 0x7fff + (bits >> 16 & 1) : directed;
    return __builtin_isnan(value) ? 0x7fff : (unsigned short)((bits + bias) >> 16);
  }
  static __VERNIER_ANYWHERE unsigned short narrow(double value, unsigned mode = 0) {
    return round<unsigned long long, 52>(bitCast<unsigned long long>(value), mode);
  }

  static __VERNIER_ANYWHERE unsigned short fusedMultiplyAdd(unsigned short a, unsigned short b, unsigned short c) {
    if (kBias == 127) return narrow(fuseForBfloat16(widen(a), widen(b), widen(c)));
    return narrow((double)widen(a) * widen(b) + widen(c));
  }

 private:
  template <class Bits, int kWideFraction>
  static __VERNIER_ANYWHERE unsigned short round(Bits bits, unsigned mode) {
    const int kSignPlace = 8 * sizeof(Bits) - 1;
    const int kWideBias = (1 << (kSignPlace - kWideFraction - 1)) - 1;
    const Bits kHidden = (Bits)1 << kWideFraction;
    const unsigned sign = (unsigned)(bits >> kSignPlace) << 15;
    const int wideExponent = (int)(bits << 1 >> 1 >> kWideFraction);
    const Bits fraction = bits & (kHidden - 1);
    const int exponent = (wideExponent != 0 ? wideExponent : 1) - kWideBias + kBias;

    const int wanted = kWideFraction - kFractionBits + (exponent < 1 ? 1 - exponent : 0);
    const int shift = wanted < kWideFraction + 2 ? wanted : kWideFraction + 2;
    const Bits significand = wideExponent != 0 ? fraction | kHidden : fraction;
    const Bits lost = ((Bits)1 << shift) - 1;
    const bool isAway = mode == (sign != 0 ? 3U : 2U);
    const Bits bias = mode == 0 ? lost / 2 + (significand >> shift & 1) : (isAway ? lost : 0);
    const unsigned result =
        ((exponent < 1 ? 0U : exponent - 1U) << kFractionBits) + (unsigned)((significand + bias) >> shift);
    const unsigned largest = mode == 0 || isAway ? kInfinity : kInfinity - 1;
    if (wideExponent == 2 * kWideBias + 1) return fraction != 0 ? 0x7fff : sign | kInfinity;
    return sign | (result < largest ? result : largest);
  }
};

using Bfloat16 = NarrowFormat<7>;

#if __VERNIER_HAS_DEVICE_CODE
/* A device has instructions for half. */
struct Half : NarrowFormat<10> {
  static __VERNIER_ANYWHERE float widen(unsigned short bits) {
    float value;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }

#define __VERNIER_NARROW(NAME, T, INSTRUCTION, KIND)            \
  static __VERNIER_ANYWHERE unsigned short NAME(T value) {      \
    unsigned short bits;                                        \
    __asm__(INSTRUCTION " %0, %1;" : "=h"(bits) : KIND(value)); \
    return bits;                                                \
  }
  __VERNIER_NARROW(narrow, float, "cvt.rn.f16.f32", "f")
  __VERNIER_NARROW(narrow, double, "cvt.rn.f16.f64", "d")
  __VERNIER_NARROW(narrowTowardZero, float, "cvt.rz.f16.f32", "f")
  __VERNIER_NARROW(narrowUp, float, "cvt.rp.f16.f32", "f")
  __VERNIER_NARROW(narrowDown, float, "cvt.rm.f16.f32", "f")
#undef __VERNIER_NARROW

  static __VERNIER_ANYWHERE unsigned short narrow(float value, unsigned mode) {
    if (mode < 2) return mode == 0 ? narrow(value) : narrowTowardZero(value);
    return mode == 2 ? narrowUp(value) : narrowDown(value);
  }
  static __VERNIER_ANYWHERE unsigned short narrow(double value, unsigned mode) {
    return narrow(toStickyFloat(value), mode);
  }
};
#else
using Half = NarrowFormat<10>;
#endif

/* The first goes into the low bits. */
template <class Format>
__VERNIER_ANYWHERE unsigned toNarrowPair(float first, float second) {
  return Format::narrow(first) | (unsigned)Format::narrow(second) << 16;
}
#if __VERNIER_HAS_DEVICE_CODE
template <>
__VERNIER_ANYWHERE unsigned toNarrowPair<Half>(float first, float second) {
  unsigned bits;
  __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(bits) : "f"(first), "f"(second));
  return bits;
}
#endif

/* Rounding to nearest names no other mode's code, which would keep a kernel from flushing denormals in hardware. */
template <class Format, unsigned kMode, class Real>
__VERNIER_ANYWHERE unsigned short roundIn(Real value) {
  return kMode == 0 ? Format::narrow(value) : Format::narrow(value, kMode);
}

template <class Format, unsigned kMode>
__VERNIER_ANYWHERE unsigned short toNarrow(float value) {
  return roundIn<Format, kMode>(value);
}
template <class Format, unsigned kMode>
__VERNIER_ANYWHERE unsigned short toNarrow(double value) {
  return roundIn<Format, kMode>(value);
}
/* Where a float is not exact, a half has long overflowed. */
template <class Format, unsigned kMode, class Integer>
__VERNIER_ANYWHERE unsigned short toNarrow(Integer value) {
  if (Format::kBias != 127 || sizeof value <= 2) return roundIn<Format, kMode>((float)value);
  return roundIn<Format, kMode>(toStickyDouble(value));
}

/* Of a whole number. It saturates, on the host too. */
template <class Integer>
__VERNIER_ANYWHERE Integer toInteger(float whole) {
  const unsigned long long kTop = 1ULL << (8 * sizeof(Integer) - 1);
  const bool kIsSigned = (Integer)-1 < 1;
  const Integer kLowest = kIsSigned ? (Integer)kTop : 0;
  if (__builtin_isnan(whole)) return sizeof(Integer) == 8 ? (Integer)kTop : 0;
  if (whole >= (float)kTop * (kIsSigned ? 1 : 2)) return (Integer)~kLowest;
  return whole <= (float)kLowest ? kLowest : (Integer)whole;
}

inline namespace __keeps_denormals {

__VERNIER_ANYWHERE float saturate(float value) { return value > 0 ? (value < 1 ? value : 1) : 0; }

/* -0 is less than +0, and a number beats a NaN. */
__VERNIER_ANYWHERE float extreme(float a, float b, bool least) {
  const bool isLess = a < b || (a == b && bitCast<int>(a) < 0);
  return __builtin_isnan(a) || (!__builtin_isnan(b) && isLess != least) ? b : a;
}

}  // namespace __keeps_denormals

/* Adds one number, or two side by side, and returns the bits from before. */
template <class Format>
__VERNIER_ANYWHERE unsigned atomicAddNarrow(void* place, unsigned bits, unsigned count) {
  const unsigned offset = (unsigned)((unsigned long)place & 2);
  unsigned* word = (unsigned*)((char*)place - offset);
  const unsigned shift = 8 * offset;
  const unsigned mask = count == 1 ? 0xffffU << shift : ~0U;
  const unsigned addend = bits << shift;
  const int relaxed = 0;
  unsigned old = __atomic_load_n(word, relaxed);
  for (;;) {
    const unsigned low = Format::narrow(Format::widen(old) + Format::widen(addend));
    const unsigned high = Format::narrow(Format::widen(old >> 16) + Format::widen(addend >> 16));
    if (__atomic_compare_exchange_n(word, &old, (old & ~mask) | ((high << 16 | low) & mask), false, relaxed, relaxed))
      return (old & mask) >> shift;
  }
}

}  // namespace __vernier

#endif
