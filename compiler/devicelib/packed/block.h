// What the decoders of block-compressed texels share. A block holds 4 by 4 texels, which are numbered row by row.
#pragma once

#include "compiler/devicelib/packed/partitions.h"

namespace vernier::packed {

struct Block {
  /// Up to 16 of them.
  uint32_t bits(uint32_t first, uint32_t count) const {
    const uint64_t from = first < 64 ? low >> first | high << 1 << (63 - first) : high >> (first & 63);
    return static_cast<uint32_t>(from) & ((1U << count) - 1);
  }

  uint64_t low;
  uint64_t high;
};

/// Repeats the value's bits to fill a byte. It has four or more.
inline uint32_t widenToByte(uint32_t value, uint32_t bits) { return value << (8 - bits) | value >> (2 * bits - 8); }

/// Where a texel stands in a block of BC6H or BC7.
struct Place {
  Place(uint32_t number, uint32_t subsets, uint32_t partition) : texel(number) {
    const Partition& shape = kPartitions[partition];
    if (subsets == 2) {
      subset = shape.betweenTwo >> texel & 1;
      anchors |= 1U << shape.anchorOfTwo;
    } else if (subsets == 3) {
      subset = shape.amongThree >> 2 * texel & 3;
      anchors |= 1U << (shape.anchorsOfThree & 15) | 1U << (shape.anchorsOfThree >> 4);
    }
  }

  /// The share of the second endpoint, in 64ths, from the indices of that many bits which begin at `first`.
  uint32_t weight(const Block& block, uint32_t first, uint32_t bits) const {
    const uint32_t earlierAnchors = __builtin_popcount(anchors & ((1U << texel) - 1));
    const uint32_t index = block.bits(first + texel * bits - earlierAnchors, bits - (anchors >> texel & 1));
    // 64 times index / (2^bits - 1), rounded, with no division.
    return (index * (bits == 2 ? 5461 : (bits == 3 ? 2341 : 1092)) + 128) >> 8;
  }

  uint32_t texel;
  uint32_t subset = 0;
  uint32_t anchors = 1;
};

inline int32_t blend(int32_t first, int32_t second, int32_t weight) {
  return (first * (64 - weight) + second * weight + 32) >> 6;
}

}  // namespace vernier::packed
