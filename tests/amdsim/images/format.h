// What the bits of a texel mean.
#pragma once

#include <array>
#include <cstdint>

namespace vernier::amdsim {

/// A texel as registers hold it: four integers, or the bits of four floats.
using Channels = std::array<uint32_t, 4>;
/// A texel as memory holds it, from the lowest bit on.
using StoredTexel = std::array<uint32_t, 4>;

struct Format {
  /// The values are gfx9's NUM_FORMAT.
  enum class Number : uint8_t { UnsignedUnit = 0, SignedUnit = 1, Unsigned = 4, Signed = 5, Float = 7, Srgb = 9 };

  /// `code` is the descriptor's FORMAT, or on gfx9 its DATA_FORMAT with NUM_FORMAT above. Throws Violation.
  static Format of(unsigned generation, uint32_t code);

  bool holdsIntegers() const { return number == Number::Unsigned || number == Number::Signed; }
  uint32_t one() const;
  /// A channel that is missing reads as 0, or as 1 if it is the fourth.
  Channels decode(const StoredTexel& texel) const;
  StoredTexel encode(const Channels& channels) const;
  /// Applies a descriptor's DST_SEL.
  Channels select(const Channels& stored, uint32_t selectors) const;

  Number number = Number::Unsigned;
  /// Of each channel, and 0 for one that is missing. All are 0 in a format of which only the size is simulated.
  std::array<uint8_t, 4> bits{};
  unsigned bytes = 0;
  /// 4 where `bytes` hold a compressed block of 4 by 4.
  unsigned blockSide = 1;
};

float floatFromHalf(uint32_t half);
/// Rounds to nearest.
uint32_t halfFromFloat(float value);

}  // namespace vernier::amdsim
