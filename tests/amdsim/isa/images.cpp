// Loads and stores of tiled 2D images whose channels are unsigned integers, on gfx10 and gfx11.

#include <algorithm>

#include "common/arithmetic.h"
#include "tests/amdsim/isa/bits.h"
#include "tests/amdsim/isa/operands.h"
#include "tests/amdsim/isa/semantics.h"
#include "tests/amdsim/tiling.h"

namespace vernier::amdsim {
namespace {

struct Format {
  U32 onGfx10;
  U32 onGfx11;
  unsigned channels;
  unsigned channelBytes;
};

constexpr Format kFormats[] = {{5, 5, 1, 1}, {11, 11, 1, 2}, {20, 20, 1, 4}, {62, 48, 2, 4}, {75, 61, 4, 4}};

struct Image {
  Image(const Wave& wave, const Operand& descriptor) {
    const auto field = [&](unsigned word, unsigned first, unsigned bits) {
      return bitField(wave.scalars[descriptor.index + word], first, bits);
    };
    const unsigned generation = wave.model->generation();
    const auto* found =
        std::ranges::find(kFormats, field(1, 20, 9), generation == 10 ? &Format::onGfx10 : &Format::onGfx11);
    if (generation < 10 || found == std::end(kFormats) || field(3, 0, 12) != 07654 ||
        field(3, 12, 4) != field(3, 16, 4) || field(3, 20, 5) == 0 || field(3, 28, 4) != 9)
      throw Violation{"only one level of a tiled 2D image of unsigned integers is simulated"};
    if (field(6, 21, 1) != 0) throw Violation{"the image is compressed"};
    format = *found;
    base = (U64{field(1, 0, 8)} << 32 | field(0, 0, 32)) << 8;
    width = (field(2, 0, 12) << 2 | field(1, 30, 2)) + 1;
    height = field(2, 14, 14) + 1;
    const unsigned lastLevel = generation == 10 ? field(5, 4, 4) : field(1, 16, 4);
    if (field(3, 12, 4) > lastLevel) throw Violation{"the image has no such level"};
    for (unsigned level = 0; level < field(3, 12, 4); ++level) {
      base += tiledTexelIndex(0, roundUp(height, 8), width) * format.channels * format.channelBytes;
      width = std::max(width / 2, 1U);
      height = std::max(height / 2, 1U);
    }
  }

  Format format{};
  U64 base = 0;
  U32 width = 0;
  U32 height = 0;
};

void moveChannel(Wave& wave, const Image& image, U32 x, U32 y, unsigned channel, U32& data, bool loads) {
  const unsigned bytes = image.format.channelBytes;
  const bool exists = x < image.width && y < image.height && channel < image.format.channels;
  const U64 address = image.base + (tiledTexelIndex(x, y, image.width) * image.format.channels + channel) * bytes;
  const U32 saturated = std::min<U64>(data, (U64{1} << 8 * bytes) - 1);
  if (loads) data = channel == 3 && !exists ? 1 : 0;
  if (loads && exists) wave.memory->load(address, &data, bytes);
  if (!loads && exists) wave.memory->store(address, &saturated, bytes);
}

Semantics transfer(bool loads) {
  return [loads](Wave& wave, const Instruction& instruction) {
    const std::vector<Operand>& operands = instruction.operands;
    if (instruction.dimensions != 2) throw Violation{"only loads and stores of 2D images are simulated"};
    const Image image(wave, operands.back());
    // The two coordinates are one operand if their registers are neighbours.
    const Lanes<U32> xs = wave.vector(operands[1]);
    const Lanes<U32> ys = operands.size() == 4 ? wave.vector(operands[2]) : wave.vector(operands[1], 1);
    wave.forActiveLanes([&](unsigned lane) {
      for (unsigned channel = 0, word = 0; channel < 4; ++channel) {
        if ((instruction.channels >> channel & 1) != 0)
          moveChannel(wave, image, xs[lane], ys[lane], channel, wave.vector(operands[0], word++)[lane], loads);
      }
    });
  };
}

}  // namespace

void addImages(SemanticsTable& table) {
  table.add("image_load", transfer(true));
  table.add("image_store", transfer(false));
}

}  // namespace vernier::amdsim
