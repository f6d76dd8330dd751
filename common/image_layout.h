// How an AMD graphics driver has laid out an image. That travels with a DMABUF, as the buffer's metadata.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace vernier {

struct ImageLayout {
  enum class Kind : uint8_t {
    /// There is no metadata.
    Unknown,
    Linear,
    Tiled,
    /// Tiled, with DCC. No kernel may be given this.
    Compressed,
    /// Tiled for another GPU, for a generation whose descriptors we cannot make, or not a plain 2D image.
    Unusable,
  };

  /// `generation` is 10 for gfx1030, and so on.
  static ImageLayout fromMetadata(std::span<const uint32_t> metadata, uint32_t pciDevice, unsigned generation);

  /// For the image instructions, which then move texels as unsigned integers and convert nothing.
  std::array<uint32_t, 8> descriptorAt(const void* address, size_t texelBytes) const;

  Kind kind = Kind::Unknown;
  unsigned generation = 0;
  uint32_t width = 0;
  uint32_t height = 0;
  unsigned levels = 1;
  /// The one that descriptorAt makes visible.
  unsigned level = 0;
  std::array<uint32_t, 8> words{};
};

}  // namespace vernier
