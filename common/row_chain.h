// Where the levels and slices of an image that is stored in rows lie, so that an AMD GPU's sampler finds them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace vernier {

struct RowChain {
  struct Level {
    size_t offset;
    size_t pitch;
    size_t slicePitch;
  };

  /// `generation` is as for ImageLayout. With 0, the levels simply follow each other. `size` is the first level's, and
  /// its last number counts slices, layers or faces.
  static RowChain of(unsigned generation, std::array<uint32_t, 3> size, bool isVolume, size_t texelBytes,
                     unsigned levels);

  std::vector<Level> levels;
  size_t bytes = 0;
};

}  // namespace vernier
