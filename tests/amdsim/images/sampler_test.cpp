// The expected values follow from Vulkan's rules for sampling, which AMD's samplers implement.

#include "tests/amdsim/images/sampler.h"

#include <gmock/gmock.h>

#include <cstring>

namespace vernier::amdsim {
namespace {

constexpr uint32_t kLinear = 5 << 20;
constexpr uint32_t kNearestLevel = 1 << 26;
constexpr uint32_t kMixedLevels = 2 << 26;
constexpr uint32_t kAnyLod = 0xfff << 12;
constexpr uint32_t kClamps = 0222;

/// A tiled image of 4 by 4 floats and three levels. The digits of a texel are its level, layer, y and x.
class Sampling : public testing::Test {
 protected:
  void describe(ImageType type, uint32_t layers) {
    const std::array<uint32_t, 8> words{0, 0xc1620000, 3 << 14, static_cast<uint32_t>(type) << 28 | 0x01b20fac,
                                        layers - 1};
    image_.assign(1, Image::describedBy(chipNamed("navi31"), words));
    memory_.resize(image_[0].layout.bytes() / sizeof(float));
    for (unsigned level = 0; level < 3; ++level) {
      const Texels extent = image_[0].extentAt(level);
      for (uint32_t index = 0; index < extent[0] * extent[1] * extent[2]; ++index) {
        const uint32_t x = index % extent[0];
        const uint32_t y = index / extent[0] % extent[1];
        const uint32_t z = index / extent[0] / extent[1];
        memory_[image_[0].offset(x, y, z, level) / sizeof(float)] =
            static_cast<float>(1000 * level + 100 * z + 10 * y + x);
      }
    }
  }

  Sampler with(const std::array<uint32_t, 4>& words) const {
    return {11, image_[0], words,
            [this](uint64_t address, void* to, size_t bytes) { std::memcpy(to, &memory_.at(address / 4), bytes); }};
  }

  float sample(const std::array<uint32_t, 4>& words, const Sampler::Place& place, float lod = 0) const {
    return std::bit_cast<float>(with(words).sample(place, lod)[0]);
  }

 private:
  std::vector<Image> image_;
  std::vector<float> memory_;
};

TEST_F(Sampling, EachAxisHasItsOwnEdge) {
  describe(ImageType::Volume, 4);
  EXPECT_EQ(sample({0210}, {1.375F, 1.375F, 1.375F}), 321);
  EXPECT_EQ(sample({0226, 0, 0, 2U << 30}, {1.375F, 0, 0}), 1);
  EXPECT_EQ(sample({kClamps, 0, kLinear}, {0.25F, 0.25F, 0.25F}), 55.5F);
}

TEST_F(Sampling, TheLodIsBiasedThenBoundedThenFiltered) {
  describe(ImageType::Planes, 2);
  EXPECT_EQ(sample({kClamps, kAnyLod, 0}, {0, 0, 1}, 1), 100);
  EXPECT_EQ(sample({kClamps, kAnyLod, kNearestLevel}, {0, 0, 9}, 0.75F), 1100);
  EXPECT_EQ(sample({kClamps, kAnyLod, kMixedLevels | 64}, {0, 0, 0}, 1), 1250);
  EXPECT_EQ(sample({kClamps, 128 << 12, kMixedLevels | 64}, {0, 0, 0}, 1), 500);
  EXPECT_EQ(sample({kClamps, kAnyLod, kMixedLevels}, {0, 0, 0}, 7.5F), 2000);
  EXPECT_EQ(with({}).lodOf({0.25F, 0}, {0, 1}), 2);
}

TEST_F(Sampling, AGatherStartsAtTheLowerLeft) {
  describe(ImageType::Plane, 1);
  EXPECT_THAT((std::bit_cast<std::array<float, 4>>(with({kClamps}).gather({0.5F, 0.5F}, 0, 0))),
              testing::ElementsAre(21, 22, 12, 11));
}

TEST_F(Sampling, ACubeHasNoSeamsUnlessAsked) {
  describe(ImageType::Cube, 12);
  // The right edge of +z meets the left of +x, and its top the bottom of +y.
  EXPECT_EQ(sample({kClamps, 0, kLinear}, {2, 1.375F, 4}), (413 + 10) / 2.0F);
  EXPECT_EQ(sample({kClamps, 0, kLinear}, {1.375F, 1, 8 + 4}), 600 + (401 + 231) / 2.0F);
  EXPECT_FLOAT_EQ(sample({kClamps, 0, kLinear}, {2, 1, 4}), (403 + 0 + 233) / 3.0F);
  EXPECT_EQ(sample({kClamps | 1 << 28, 0, kLinear}, {2, 1.375F, 4}), 413);
}

TEST_F(Sampling, WhatHardwareLeavesUndefinedIsRefused) {
  describe(ImageType::Planes, 2);
  EXPECT_THROW(sample({1 << 15}, {}), Violation) << "wrapping in texels";
  EXPECT_THROW(sample({kClamps}, {0, 0, 0.5F}), Violation) << "half a layer";
  EXPECT_THROW(with({kClamps, 0, 0, 3U << 30}), Violation) << "a table of border colours";
  EXPECT_THROW(with({1 << 27}).gather({}, 0, 0), Violation) << "a gather that truncates";
}

TEST(Format, ConvertsEachKindOfNumber) {
  const auto reals = [](unsigned generation, uint32_t code, uint32_t texel) {
    return std::bit_cast<std::array<float, 4>>(Format::of(generation, code).decode({texel}));
  };
  EXPECT_THAT(reals(10, 130, 0x3380ff00), testing::ElementsAre(0, 1, testing::FloatNear(0.21586F, 1e-5F), 0.2F));
  EXPECT_THAT(reals(9, 3 | 1 << 6, 0x7f80), testing::ElementsAre(-1, 1, 0, 1));
  EXPECT_THAT(reals(12, 29, 0xc0003800), testing::ElementsAre(0.5F, -2, 0, 1));
  EXPECT_EQ(Format::of(11, 19).encode({300, static_cast<uint32_t>(-300)})[0], 0x807f);
  for (uint32_t half = 0; half <= 0x7c00; ++half) ASSERT_EQ(halfFromFloat(floatFromHalf(half)), half);
}

}  // namespace
}  // namespace vernier::amdsim
