// Where AMD's GPUs keep each texel of an image, linear or tiled, from gfx9 to gfx12.
#pragma once

#include <vector>

#include "tests/amdsim/images/swizzle.h"

namespace vernier::amdsim {

/// For a block-compressed format, a texel here is one block.
struct Shape {
  /// 0 is linear.
  unsigned swizzleMode = 0;
  bool isVolume = false;
  unsigned texelBytes = 1;
  /// Of level 0. The third is the depth, or the number of layers or faces.
  Texels extent{1, 1, 1};
  unsigned levels = 1;
  /// In texels, for an image of one level whose rows are longer than they need be. Else 0.
  uint32_t pitch = 0;
  /// The bits of the descriptor's address that lie inside a block, over 256.
  uint32_t pipeBankXor = 0;
};

class Layout {
 public:
  /// Throws Violation at a shape that the chip cannot address.
  Layout(const Chip& chip, const Shape& shape);

  /// In bytes. `z` is a slice of the level, a layer or a face.
  uint64_t offset(uint32_t x, uint32_t y, uint32_t z = 0, unsigned level = 0) const;
  /// Of all levels and layers, with their padding.
  uint64_t bytes() const;
  /// What gfx9 must be told: the width or height, in texels, of the rectangle that holds all levels.
  uint32_t chainPitch() const { return chainPitch_; }

 private:
  struct Level {
    /// Of its first block.
    uint64_t start = 0;
    /// From one row of blocks to the next. A linear image has blocks of one texel.
    uint64_t rowBytes = 0;
    /// The small levels share a block, the tail. Their place in it is a texel from gfx10 on, and an offset on gfx9.
    Texels tailOrigin{};
    uint32_t tailOffset = 0;
  };

  uint32_t paddedWidth(unsigned level, uint32_t multiple) const;
  void stackLinearLevels();
  void reverseLinearLevels(uint32_t rowAlignment);
  void packTiledLevels();
  void reverseTiledLevels();

  Shape shape_;
  Swizzle swizzle_;
  std::vector<Level> levels_;
  /// From one slice of blocks to the next. Each has room for all levels.
  uint64_t sliceBytes_ = 0;
  uint32_t chainPitch_ = 0;
};

}  // namespace vernier::amdsim
