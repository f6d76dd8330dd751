// The simulated GPUs' tiled layout. It is not AMD's, but is as far from linear, and never takes more room.
#pragma once

#include <cstdint>

namespace vernier::amdsim {

/// Tiles of 8 by 8 texels lie in rows. Inside one, the bits of x and y take turns. Each level follows the one before.
constexpr uint64_t tiledTexelIndex(uint32_t x, uint32_t y, uint32_t width) {
  uint64_t inside = 0;
  for (unsigned bit = 0; bit < 3; ++bit) inside |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
  return (uint64_t{y / 8} * ((width + 7) / 8) + x / 8) * 64 + inside;
}

}  // namespace vernier::amdsim
