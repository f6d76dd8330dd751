// The instructions from which code builds exact division, and the reduction of a large angle.

#include <cmath>

#include "tests/amdsim/isa/lanewise.h"

namespace vernier::amdsim {
namespace {

template <typename T>
struct Format {
  static constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  static constexpr int kBias = std::numeric_limits<T>::max_exponent - 1;
  /// The power of two by which operands are moved out of harm's way.
  static constexpr int kScale = sizeof(T) == 4 ? 64 : 128;

  static int exponent(T value) { return static_cast<int>(toBits(std::abs(value)) >> kFractionBits); }
  static bool isTiny(long double value) { return std::abs(value) < std::numeric_limits<T>::min(); }
};

/// `value` is one of the other two. The flag says that only one of them is scaled, so that the quotient is too.
template <typename T>
Flagged<T> scaleForDivision(T value, T denominator, T numerator) {
  using F = Format<T>;
  const auto scaled = [&](bool applies, int sign) { return applies ? std::ldexp(value, sign * F::kScale) : value; };
  if (numerator == 0 || denominator == 0) return {std::numeric_limits<T>::quiet_NaN(), false};
  if (F::exponent(numerator) - F::exponent(denominator) >= (F::kBias + 1) * 3 / 4)
    return {scaled(value == denominator, 1), true};
  if (F::isTiny(denominator)) return {scaled(true, 1), false};
  const bool tinyQuotient = F::isTiny(static_cast<long double>(numerator) / denominator);
  if (F::isTiny(1.0L / denominator)) return {scaled(!tinyQuotient || value == denominator, -1), tinyQuotient};
  if (tinyQuotient) return {scaled(value == numerator, 1), true};
  return {scaled(F::exponent(numerator) <= F::kFractionBits + 1, 1), false};
}

/// Undoes the scaling before it rounds.
template <typename T>
T lastDivisionStep(T a, T b, T quotient, bool wasScaled) {
  if (!wasScaled) return std::fma(a, b, quotient);
  const int scale = Format<T>::exponent(quotient) > Format<T>::kBias ? Format<T>::kScale : -Format<T>::kScale;
  return static_cast<T>((static_cast<__float128>(a) * b + quotient) * std::ldexp(1.0, scale));
}

template <typename T>
T fixUpDivision(T quotient, T denominator, T numerator) {
  using F = Format<T>;
  const auto isOrdinary = [](T value) { return std::isfinite(value) && value != 0; };
  if (!isOrdinary(numerator) || !isOrdinary(denominator)) return numerator / denominator;
  T magnitude = std::isfinite(quotient) ? std::abs(quotient) : std::numeric_limits<T>::infinity();
  if (F::exponent(numerator) - F::exponent(denominator) < -(F::kBias + F::kFractionBits)) magnitude = 0;
  return std::signbit(numerator) != std::signbit(denominator) ? -magnitude : magnitude;
}

/// The binary fraction of 2/pi.
constexpr std::array<U64, 19> kTwoOverPi{0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
                                         0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
                                         0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                                         0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
                                         0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

/// 53 of those bits, from where they begin to matter for this angle.
double twoOverPiSegment(double angle, U32 segment) {
  const int exponent = Format<double>::exponent(angle);
  const size_t first = segment % 32 * 53 + std::max(exponent - 1077, 0);
  U64 bits = 0;
  for (size_t bit = first; bit < first + 53; ++bit)
    bits = bits << 1 | (bit <= 1200 ? kTwoOverPi[bit / 64] >> (63 - bit % 64) & 1 : 0);
  return std::ldexp(static_cast<double>(bits), -53 - static_cast<int>(first) + (exponent >= 1968 ? 128 : 0));
}

template <typename T>
void addByType(SemanticsTable& table) {
  table.add("v_div_scale_" + suffixOf<T>(), lanewise(scaleForDivision<T>));
  table.add("v_div_fmas_" + suffixOf<T>(), lanewise(lastDivisionStep<T>));
  table.add("v_div_fixup_" + suffixOf<T>(), lanewise(fixUpDivision<T>));
}

}  // namespace

void addDivisionSteps(SemanticsTable& table) {
  addByType<float>(table);
  addByType<double>(table);
  table.add("v_trig_preop_f64", lanewise(twoOverPiSegment));
}

}  // namespace vernier::amdsim
