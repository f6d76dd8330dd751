// BC7. A block has its mode, its options, the endpoints channel by channel, their lowest bits, and then the indices.
#pragma once

#include "compiler/devicelib/packed/block.h"

namespace vernier::packed {

/// All but the first count bits.
struct ColourMode {
  uint8_t subsets;
  uint8_t partition;
  /// Which channel trades places with alpha, and above that whether the two sets of indices do.
  uint8_t trades;
  uint8_t colour;
  uint8_t alpha;
  /// For each subset: 2 where each endpoint has a lowest bit of its own, and 1 where they share it.
  uint8_t lowest;
  uint8_t index;
  uint8_t secondIndex;
};

inline constexpr ColourMode kColourModes[8] = {
    {3, 4, 0, 4, 0, 2, 3, 0}, {2, 6, 0, 6, 0, 1, 3, 0}, {3, 6, 0, 5, 0, 0, 2, 0}, {2, 6, 0, 7, 0, 2, 2, 0},
    {1, 0, 3, 5, 6, 0, 2, 3}, {1, 0, 2, 7, 8, 0, 2, 2}, {1, 0, 0, 7, 7, 2, 4, 0}, {2, 6, 0, 5, 5, 2, 2, 0}};

/// Four bytes.
inline uint32_t bc7Texel(const Block& block, uint32_t texel) {
  if (block.bits(0, 8) == 0) return 0;
  const uint32_t number = __builtin_ctz(block.bits(0, 8));
  const ColourMode& mode = kColourModes[number];
  const Place place(texel, mode.subsets, block.bits(number + 1, mode.partition));
  const uint32_t trades = block.bits(number + 1, mode.trades);
  const uint32_t endpoints = number + 1 + mode.partition + mode.trades;
  const uint32_t lowestBits = endpoints + 2 * mode.subsets * (3 * mode.colour + mode.alpha);
  const uint32_t indices = lowestBits + mode.subsets * mode.lowest;
  const uint32_t lowest = block.bits(lowestBits + place.subset * mode.lowest, mode.lowest) * (mode.lowest == 1 ? 3 : 1);
  const uint32_t extraBits = mode.lowest != 0 ? 1 : 0;

  uint32_t colour = mode.alpha == 0 ? 0xff000000 : 0;
  for (uint32_t channel = 0; channel < (mode.alpha == 0 ? 3 : 4); ++channel) {
    const uint32_t bits = channel < 3 ? mode.colour : mode.alpha;
    const uint32_t pair =
        block.bits(endpoints + 2 * (mode.subsets * channel * mode.colour + place.subset * bits), 2 * bits);
    const auto endpoint = [&](uint32_t which) {
      const uint32_t value = pair >> which * bits & ((1U << bits) - 1);
      return widenToByte(value << extraBits | (lowest >> which & 1), bits + extraBits);
    };
    const bool usesSecond = mode.secondIndex != 0 && (channel == 3) != (trades >= 4);
    const uint32_t weight = place.weight(block, usesSecond ? indices + 16 * mode.index - 1 : indices,
                                         usesSecond ? mode.secondIndex : mode.index);
    const uint32_t traded = (trades + 3) % 4;
    const uint32_t byte = channel == traded ? 3 : (channel == 3 ? traded : channel);
    colour |= static_cast<uint32_t>(blend(endpoint(0), endpoint(1), weight)) << 8 * byte;
  }
  return colour;
}

}  // namespace vernier::packed
