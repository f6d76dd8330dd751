// The operands that all image instructions have: data, then addresses, then one or two descriptors.
#pragma once

#include "tests/amdsim/images/image.h"
#include "tests/amdsim/isa/wave.h"

namespace vernier::amdsim {

class ImageOperands {
 public:
  /// Throws Violation if the instruction is not one for its image.
  ImageOperands(Wave& wave, const Instruction& instruction, bool hasSampler);

  const Image& image() const { return *image_; }
  /// Those that choose a texel in a level: one for each axis, and then the layer or face if the instruction has one.
  unsigned coordinates() const { return image_->axes() + (hasLayer_ ? 1 : 0); }

  /// Takes the next `count` addresses. Those of 16 bits are packed from the start of a register.
  std::vector<Lanes<uint32_t>> takeAddresses(unsigned count, bool areHalves);

  /// Channels that the instruction leaves out are filled as the GPU fills them.
  Channels readData(unsigned lane) const;
  void writeData(unsigned lane, const Channels& channels, unsigned mask) const;

 private:
  Wave& wave_;
  const Instruction& instruction_;
  std::shared_ptr<const Image> image_;
  unsigned addressOperands_;
  bool hasLayer_;
  unsigned nextAddress_ = 0;
};

}  // namespace vernier::amdsim
