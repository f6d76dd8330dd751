#include "common/image_layout.h"

#include <algorithm>
#include <bit>

namespace vernier {
namespace {

struct Field {
  unsigned word;
  unsigned first;
  unsigned bits;

  uint32_t mask() const { return ((1U << bits) - 1) << first; }
  uint32_t in(const std::array<uint32_t, 8>& words) const { return (words[word] & mask()) >> first; }
  void set(std::array<uint32_t, 8>& words, uint32_t value) const {
    words[word] = (words[word] & ~mask()) | value << first;
  }
};

constexpr Field kAddressHigh{1, 0, 8};
constexpr Field kFormat{1, 20, 9};
constexpr Field kWidthLow{1, 30, 2};
constexpr Field kWidthHigh{2, 0, 12};
constexpr Field kHeight{2, 14, 14};
constexpr Field kChannelOrder{3, 0, 12};
constexpr Field kFirstLevel{3, 12, 4};
constexpr Field kLastLevel{3, 16, 4};
constexpr Field kSwizzleMode{3, 20, 5};
constexpr Field kType{3, 28, 4};
constexpr Field kCompressed{6, 21, 1};

constexpr uint32_t kAmdVendor = 0x1002;
constexpr uint32_t kTwoDimensional = 9;
constexpr uint32_t kChannelsInOrder = 4 | 5 << 3 | 6 << 6 | 7 << 9;

}  // namespace

ImageLayout ImageLayout::fromMetadata(std::span<const uint32_t> metadata, uint32_t pciDevice, unsigned generation) {
  ImageLayout layout;
  // A version, a PCI id, and the descriptor with no address in it.
  if (metadata.size() < 2 + layout.words.size() || metadata[0] == 0 || metadata[1] >> 16 != kAmdVendor) return layout;
  std::copy_n(metadata.begin() + 2, layout.words.size(), layout.words.begin());
  layout.generation = generation;
  layout.width = (kWidthHigh.in(layout.words) << kWidthLow.bits | kWidthLow.in(layout.words)) + 1;
  layout.height = kHeight.in(layout.words) + 1;
  layout.levels = kLastLevel.in(layout.words) + 1;
  if (kSwizzleMode.in(layout.words) == 0) {
    layout.kind = Kind::Linear;
  } else if ((metadata[1] & 0xffff) != pciDevice || generation < 10 || generation > 11 ||
             kType.in(layout.words) != kTwoDimensional) {
    layout.kind = Kind::Unusable;
  } else {
    layout.kind = kCompressed.in(layout.words) != 0 ? Kind::Compressed : Kind::Tiled;
  }
  return layout;
}

std::array<uint32_t, 8> ImageLayout::descriptorAt(const void* address, size_t texelBytes) const {
  // By the size of a texel, on which alone the tiling depends.
  constexpr std::array<uint32_t, 5> kGfx10Formats{5, 11, 20, 62, 75};
  constexpr std::array<uint32_t, 5> kGfx11Formats{5, 11, 20, 48, 61};
  std::array<uint32_t, 8> descriptor = words;
  descriptor[0] = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(address) >> 8);
  kAddressHigh.set(descriptor, reinterpret_cast<uintptr_t>(address) >> 40 & 0xff);
  kFormat.set(descriptor, (generation == 10 ? kGfx10Formats : kGfx11Formats).at(std::countr_zero(texelBytes)));
  kFirstLevel.set(descriptor, level);
  kLastLevel.set(descriptor, level);
  kChannelOrder.set(descriptor, kChannelsInOrder);
  return descriptor;
}

}  // namespace vernier
