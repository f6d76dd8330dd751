// The sampler of gfx10 and gfx11, for one level of an image that is not tiled.

#include <algorithm>
#include <cmath>

#include "common/arithmetic.h"
#include "tests/amdsim/isa/bits.h"
#include "tests/amdsim/isa/operands.h"
#include "tests/amdsim/isa/semantics.h"

namespace vernier::amdsim {
namespace {

/// By its distance from the format of unsigned integers with the same channels.
enum class Number : int8_t { UnsignedUnit = -4, SignedUnit = -3, Unsigned = 0, Signed = 1, Float = 2 };

struct Layout {
  int onGfx10;
  int onGfx11;
  unsigned channels;
  unsigned channelBytes;
};

constexpr Layout kLayouts[] = {{5, 5, 1, 1},   {11, 11, 1, 2}, {18, 18, 2, 1}, {20, 20, 1, 4}, {27, 27, 2, 2},
                               {60, 46, 4, 1}, {62, 48, 2, 4}, {69, 55, 4, 2}, {75, 61, 4, 4}};

enum class Edge : uint8_t { Wrap = 0, Mirror = 1, Clamp = 2, Border = 6 };

float fromHalf(U32 half) {
  const int exponent = static_cast<int>(bitField(half, 10, 5));
  const U32 fraction = bitField(half, 0, 10);
  const float finite =
      std::ldexp(static_cast<float>(exponent != 0 ? fraction + 1024 : fraction), std::max(exponent, 1) - 25);
  const float magnitude = exponent != 31 ? finite : (fraction == 0 ? INFINITY : NAN);
  return half >> 15 != 0 ? -magnitude : magnitude;
}

class Texture {
 public:
  Texture(const Wave& wave, const Instruction& instruction) : wave_(wave), dimensions_(instruction.dimensions) {
    std::copy_n(&wave.scalars[instruction.operands.end()[-2].index], image_.size(), image_.begin());
    std::copy_n(&wave.scalars[instruction.operands.back().index], sampler_.size(), sampler_.begin());
    if (bitField(image_[3], 28, 4) != 7 + dimensions_ || bitField(image_[3], 12, 13) != 0 || sampler_[3] != 0)
      throw Violation{"only one level, with no tiles and a border of zeros, can be sampled"};
    findFormat();
    base_ = (U64{bitField(image_[1], 0, 8)} << 32 | image_[0]) << 8;
    // The fifth word has the depth of a volume, and of other images the pitch.
    const U32 fifth = bitField(image_[4], 0, 14) + 1;
    sizes_ = {(bitField(image_[2], 0, 12) << 2 | image_[1] >> 30) + 1, bitField(image_[2], 14, 14) + 1,
              dimensions_ == 3 ? fifth : 1};
    pitch_ = std::max(roundUp(U64{sizes_[0]} * texelBytes(), U64{256}), dimensions_ == 3 ? 0 : fifth * texelBytes());
  }

  U32 sample(const std::array<float, 3>& place, unsigned channel) const {
    const U32 source = bitField(image_[3], 3 * channel, 3);
    if (source < 4) return source == 1 && !holdsIntegers() ? std::bit_cast<U32>(1.0F) : source;

    // Places have 8 bits of fraction.
    const bool filters = bitField(sampler_[2], 20, 2) != 0;
    const bool truncates = bitField(sampler_[0], 27, 1) != 0 && !filters;
    std::array<I64, 3> fixed{};
    for (unsigned axis = 0; axis < dimensions_; ++axis) {
      const double scaled = 256.0 * place[axis] * (bitField(sampler_[0], 15, 1) != 0 ? 1 : sizes_[axis]);
      const double bounded = std::isnan(scaled) ? 0 : std::clamp(scaled, -0x1p50, 0x1p50);
      fixed[axis] = static_cast<I64>(truncates ? std::floor(bounded) : std::rint(bounded)) - (filters ? 128 : 0);
    }
    if (!filters) return read({fixed[0] >> 8, fixed[1] >> 8, fixed[2] >> 8}, source - 4);
    if (holdsIntegers()) throw Violation{"integers cannot be filtered"};

    double sum = 0;
    for (unsigned corner = 0; corner < 1U << dimensions_; ++corner) {
      std::array<I64, 3> texel{};
      double weight = 1;
      for (unsigned axis = 0; axis < dimensions_; ++axis) {
        const bool isFar = (corner >> axis & 1) != 0;
        texel[axis] = (fixed[axis] >> 8) + (isFar ? 1 : 0);
        weight *= static_cast<double>(isFar ? fixed[axis] & 255 : 256 - (fixed[axis] & 255)) / 256;
      }
      if (weight != 0) sum += weight * std::bit_cast<float>(read(texel, source - 4));
    }
    return std::bit_cast<U32>(static_cast<float>(sum));
  }

 private:
  U64 texelBytes() const { return U64{layout_.channels} * layout_.channelBytes; }
  bool holdsIntegers() const { return number_ == Number::Unsigned || number_ == Number::Signed; }

  void findFormat() {
    const unsigned generation = wave_.model->generation();
    for (const Layout& layout : kLayouts) {
      layout_ = layout;
      number_ = static_cast<Number>(static_cast<int>(bitField(image_[1], 20, 9)) -
                                    (generation == 10 ? layout.onGfx10 : layout.onGfx11));
      const bool isUnit = number_ == Number::UnsignedUnit || number_ == Number::SignedUnit;
      if (generation >= 10 && (holdsIntegers() || (isUnit && layout.channelBytes < 4) ||
                               (number_ == Number::Float && layout.channelBytes > 1)))
        return;
    }
    throw Violation{"the image's format is not simulated"};
  }

  /// Negative on the border.
  I64 inside(I64 index, unsigned axis) const {
    const I64 size = sizes_[axis];
    const I64 inPeriod = (index % (2 * size) + 2 * size) % (2 * size);
    switch (static_cast<Edge>(bitField(sampler_[0], 3 * axis, 3))) {
      case Edge::Wrap: return inPeriod % size;
      case Edge::Mirror: return std::min(inPeriod, 2 * size - 1 - inPeriod);
      case Edge::Clamp: return std::clamp<I64>(index, 0, size - 1);
      case Edge::Border: return index < size ? index : -1;
    }
    throw Violation{"the sampler's address mode is not simulated"};
  }

  U32 read(std::array<I64, 3> texel, unsigned channel) const {
    for (unsigned axis = 0; axis < dimensions_; ++axis) texel[axis] = inside(texel[axis], axis);
    if (std::ranges::min(texel) < 0 || channel >= layout_.channels) return 0;
    U32 raw = 0;
    wave_.memory->load(base_ + (texel[2] * sizes_[1] + texel[1]) * pitch_ + texel[0] * texelBytes() +
                           U64{channel} * layout_.channelBytes,
                       &raw, layout_.channelBytes);
    const unsigned bits = 8 * layout_.channelBytes;
    const I32 withSign = bitField(static_cast<I32>(raw), 0, bits);
    switch (number_) {
      case Number::UnsignedUnit:
        return std::bit_cast<U32>(static_cast<float>(raw) / static_cast<float>((1 << bits) - 1));
      case Number::SignedUnit:
        return std::bit_cast<U32>(
            std::max(static_cast<float>(withSign) / static_cast<float>((1 << (bits - 1)) - 1), -1.0F));
      case Number::Signed: return withSign;
      case Number::Float: return bits == 16 ? std::bit_cast<U32>(fromHalf(raw)) : raw;
      default: return raw;
    }
  }

  const Wave& wave_;
  unsigned dimensions_;
  std::array<U32, 8> image_{};
  std::array<U32, 4> sampler_{};
  Layout layout_{};
  Number number_{};
  U64 base_ = 0;
  U64 pitch_ = 0;
  std::array<U32, 3> sizes_{};
};

void sampleFirstLevel(Wave& wave, const Instruction& instruction) {
  const Texture texture(wave, instruction);
  const std::vector<Operand>& operands = instruction.operands;
  // The coordinates are one operand if their registers are neighbours.
  std::array<Lanes<U32>, 3> coordinates{};
  for (unsigned axis = 0; axis < instruction.dimensions; ++axis) {
    const unsigned word = instruction.hasHalfCoordinates ? axis / 2 : axis;
    coordinates[axis] = operands.size() == 4 ? wave.vector(operands[1], word) : wave.vector(operands[1 + word]);
    if (!instruction.hasHalfCoordinates) continue;
    for (U32& value : coordinates[axis]) value = std::bit_cast<U32>(fromHalf(bitField(value, 16 * (axis % 2), 16)));
  }
  wave.forActiveLanes([&](unsigned lane) {
    const auto place = std::bit_cast<std::array<float, 3>>(
        std::array{coordinates[0][lane], coordinates[1][lane], coordinates[2][lane]});
    for (unsigned channel = 0, word = 0; channel < 4; ++channel) {
      if ((instruction.channels >> channel & 1) != 0)
        wave.vector(operands[0], word++)[lane] = texture.sample(place, channel);
    }
  });
}

}  // namespace

void addSampling(SemanticsTable& table) { table.add("image_sample_lz", sampleFirstLevel); }

}  // namespace vernier::amdsim
