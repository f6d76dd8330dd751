// The order of the texels inside one block of a tiled image.
#pragma once

#include <array>
#include <cstdint>

#include "tests/amdsim/images/chip.h"

namespace vernier::amdsim {

/// Along x, y and z.
using Texels = std::array<uint32_t, 3>;

/// Each bit of an offset is the exclusive or of some bits of the coordinates.
struct Swizzle {
  /// `mode` is the descriptor's SW_MODE, and not 0. Throws Violation at one that the chip lacks or no driver uses.
  static Swizzle of(const Chip& chip, unsigned mode, bool isVolume, unsigned texelBytes);

  /// The coordinates are those in the whole level, since bits beyond the block take part.
  uint32_t offsetInBlock(const Texels& place) const;

  unsigned blockBits = 0;
  /// A block is thick if it has several slices.
  Texels block{};
  Texels halfBlock{};
  /// Of the first 256 bytes.
  Texels microBlock{};
  /// Whether the low bits of the image's address are mixed into each offset, to spread images over the channels.
  bool takesXor = false;
  /// Whether the mode is one for depth buffers.
  bool isDepthOrder = false;
  /// The bits of the offset that each bit of each coordinate flips.
  std::array<std::array<uint32_t, 16>, 3> flips{};
};

}  // namespace vernier::amdsim
