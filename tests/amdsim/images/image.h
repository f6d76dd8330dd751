// An image as its descriptor of eight words shows it. Tests use this too, to find texels as a graphics driver would.
#pragma once

#include <span>

#include "tests/amdsim/images/format.h"
#include "tests/amdsim/images/layout.h"

namespace vernier::amdsim {

/// The descriptor's TYPE.
enum class ImageType : uint8_t { Line = 8, Plane, Volume, Cube, Lines, Planes };

struct Image {
  /// Throws Violation at a descriptor that the chip would misread. One from a buffer's metadata has the address 0.
  static Image describedBy(const Chip& chip, std::span<const uint32_t, 8> words);

  /// In bytes from `address`. Levels and layers count from the image's first, whichever the descriptor shows.
  uint64_t offset(uint32_t x, uint32_t y, uint32_t z = 0, unsigned level = 0) const {
    return layout.offset(x, y, z, level);
  }

  /// 1 to 3, without the layer or face.
  unsigned axes() const;
  bool hasLayers() const { return type >= ImageType::Cube; }
  /// The third is the number of slices or layers that are shown.
  Texels extentAt(unsigned level) const;
  Channels select(const Channels& stored) const { return format.select(stored, selectors); }

  ImageType type;
  Format format;
  Layout layout;
  /// Without the bits that only permute the inside of each block.
  uint64_t address;
  /// Of level 0, in pixels. The third ends at the last layer that is shown.
  Texels extent;
  unsigned firstLevel;
  unsigned lastLevel;
  uint32_t firstLayer;
  /// Whether a volume is shown as some slices of one level.
  bool isSliced;
  uint32_t selectors;
  /// Whether DCC is on. On gfx12 that is up to the page table, and the simulator's pages are never compressed.
  bool isCompressed;
};

}  // namespace vernier::amdsim
