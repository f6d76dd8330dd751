// Loads and stores of single texels.

#include <optional>

#include "tests/amdsim/isa/bits.h"
#include "tests/amdsim/isa/image_operands.h"
#include "tests/amdsim/isa/operands.h"
#include "tests/amdsim/isa/semantics.h"

namespace vernier::amdsim {
namespace {

/// Nothing if it is outside what the descriptor shows.
std::optional<U64> addressOf(const Image& image, const Texels& place, U32 levelsAfterFirst) {
  if (levelsAfterFirst > image.lastLevel - image.firstLevel) return std::nullopt;
  const unsigned level = image.firstLevel + levelsAfterFirst;
  const Texels extent = image.extentAt(level);
  if (place[0] >= extent[0] || place[1] >= extent[1] || place[2] >= extent[2]) return std::nullopt;
  const unsigned side = image.format.blockSide;
  return image.address + image.offset(place[0] / side, place[1] / side, image.firstLayer + place[2], level);
}

template <typename Body>
void forEachTexel(Wave& wave, const Instruction& instruction, ImageOperands& operands, Body body) {
  const Image& image = operands.image();
  const bool hasLevel = instruction.mnemonic.ends_with("_mip");
  const auto addresses =
      operands.takeAddresses(operands.coordinates() + (hasLevel ? 1 : 0), instruction.hasHalfCoordinates);
  wave.forActiveLanes([&](unsigned lane) {
    Texels place{};
    for (unsigned axis = 0; axis < image.axes(); ++axis) place[axis] = addresses[axis][lane];
    if (operands.coordinates() > image.axes()) place[2] = addresses[image.axes()][lane];
    body(lane, addressOf(image, place, hasLevel ? addresses.back()[lane] : 0));
  });
}

void load(Wave& wave, const Instruction& instruction) {
  ImageOperands operands(wave, instruction, false);
  const Image& image = operands.image();
  forEachTexel(wave, instruction, operands, [&](unsigned lane, std::optional<U64> address) {
    StoredTexel texel{};
    if (address) wave.memory->load(*address, texel.data(), image.format.bytes);
    operands.writeData(lane, image.select(image.format.decode(texel)), instruction.channels);
  });
}

void store(Wave& wave, const Instruction& instruction) {
  ImageOperands operands(wave, instruction, false);
  const Image& image = operands.image();
  for (unsigned channel = 0; channel < 4; ++channel) {
    if (image.format.bits[channel] != 0 && bitField(image.selectors, 3 * channel, 3) != 4 + channel)
      throw Violation{"a store to an image whose DST_SEL moves or hides a channel is not simulated"};
  }
  forEachTexel(wave, instruction, operands, [&](unsigned lane, std::optional<U64> address) {
    if (address) wave.memory->store(*address, image.format.encode(operands.readData(lane)).data(), image.format.bytes);
  });
}

}  // namespace

void addImages(SemanticsTable& table) {
  table.add("image_load image_load_mip", load);
  table.add("image_store image_store_mip", store);
}

}  // namespace vernier::amdsim
